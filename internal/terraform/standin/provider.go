package standin

import (
	"context"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// provider answers what the engine asks when it applies a root module from an empty state.
type provider struct {
	// The engine calls the others only for a resource that has a state or is imported.
	tfprotov6.ProviderServer

	schema *tfjson.ProviderSchema
	ledger *Ledger
}

func decode(wire *tfprotov6.DynamicValue, block *tfjson.SchemaBlock) (cty.Value, error) {
	return msgpack.Unmarshal(wire.MsgPack, typeOfBlock(block))
}

func encode(value cty.Value, of cty.Type) (*tfprotov6.DynamicValue, error) {
	packed, err := msgpack.Marshal(value, of)
	return &tfprotov6.DynamicValue{MsgPack: packed}, err
}

func (p *provider) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	return &tfprotov6.GetProviderSchemaResponse{
		ServerCapabilities:       &tfprotov6.ServerCapabilities{GetProviderSchemaOptional: true},
		Provider:                 &tfprotov6.Schema{Block: wireBlock(blockOf(p.schema.ConfigSchema))},
		ResourceSchemas:          wireSchemas(p.schema.ResourceSchemas),
		DataSourceSchemas:        wireSchemas(p.schema.DataSourceSchemas),
		EphemeralResourceSchemas: wireSchemas(p.schema.EphemeralResourceSchemas),
		Functions:                wireFunctions(p.schema.Functions),
	}, nil
}

func (p *provider) ConfigureProvider(ctx context.Context, request *tfprotov6.ConfigureProviderRequest) (_ *tfprotov6.ConfigureProviderResponse, err error) {
	*settingsOf(ctx), err = decode(request.Config, blockOf(p.schema.ConfigSchema))
	return &tfprotov6.ConfigureProviderResponse{}, err
}

// The engine forgives a provider of the legacy SDK for filling in blocks that were left out, and so these claim to be one.

func (p *provider) PlanResourceChange(_ context.Context, request *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	block := withSerial(p.schema.ResourceSchemas[request.TypeName])
	config, err := decode(request.Config, block)
	if err != nil {
		return nil, err
	}
	planned, err := encode(complete(config, block, nil, func(_ path, t cty.Type) cty.Value { return cty.UnknownVal(t) }), typeOfBlock(block))
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: planned, UnsafeToUseLegacyTypeSystem: true}, err
}

func (p *provider) ApplyResourceChange(ctx context.Context, request *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	state, err := p.answer(ctx, request.TypeName, p.schema.ResourceSchemas[request.TypeName], request.Config)
	return &tfprotov6.ApplyResourceChangeResponse{NewState: state, UnsafeToUseLegacyTypeSystem: true}, err
}

func (p *provider) ReadDataSource(ctx context.Context, request *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	state, err := p.answer(ctx, dataPrefix+request.TypeName, p.schema.DataSourceSchemas[request.TypeName], request.Config)
	return &tfprotov6.ReadDataSourceResponse{State: state}, err
}

func (p *provider) OpenEphemeralResource(ctx context.Context, request *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	result, err := p.answer(ctx, ephemeralPrefix+request.TypeName, p.schema.EphemeralResourceSchemas[request.TypeName], request.Config)
	return &tfprotov6.OpenEphemeralResourceResponse{Result: result}, err
}

func (p *provider) answer(ctx context.Context, kind string, schema *tfjson.Schema, wire *tfprotov6.DynamicValue) (*tfprotov6.DynamicValue, error) {
	block := withSerial(schema)
	config, err := decode(wire, block)
	if err != nil {
		return nil, err
	}
	return encode(p.ledger.open(kind, config, *settingsOf(ctx)).state(block), typeOfBlock(block))
}

func (p *provider) CallFunction(_ context.Context, request *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	returns := p.schema.Functions[request.Name].ReturnType
	record := p.ledger.open("function."+request.Name, cty.EmptyObjectVal, cty.EmptyObjectVal)
	// The engine insists that equal arguments give equal results.
	result, err := encode(p.ledger.once(request.Name, request.Arguments, func() cty.Value { return record.standIn(path{request.Name}, returns) }), returns)
	return &tfprotov6.CallFunctionResponse{Result: result}, err
}

func (*provider) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (*provider) ValidateProviderConfig(_ context.Context, request *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{PreparedConfig: request.Config}, nil
}

func (*provider) ValidateResourceConfig(context.Context, *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return &tfprotov6.ValidateResourceConfigResponse{}, nil
}

func (*provider) ValidateDataResourceConfig(context.Context, *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return &tfprotov6.ValidateDataResourceConfigResponse{}, nil
}

func (*provider) ValidateEphemeralResourceConfig(context.Context, *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return &tfprotov6.ValidateEphemeralResourceConfigResponse{}, nil
}

func (*provider) CloseEphemeralResource(context.Context, *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return &tfprotov6.CloseEphemeralResourceResponse{}, nil
}

func (*provider) StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	return &tfprotov6.StopProviderResponse{}, nil
}
