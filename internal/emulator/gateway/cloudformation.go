package gateway

import (
	"context"

	"github.com/beevik/etree"

	"github.com/drydock/drydock/internal/emulator/gateway/sagemaker"
	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// cloudFormation gives the stacks of HyperPod clusters to their own patches, and any other to moto.
type cloudFormation struct {
	moto     moto
	hyperPod patches
	ledger   *unjudged.Ledger
	// inMoto holds the names and ids of its stacks.
	inMoto map[string]bool
}

func cloudFormationPatches(m moto, hyperPod patches, ledger *unjudged.Ledger) patches {
	stacks, all := cloudFormation{m, hyperPod, ledger, map[string]bool{}}, patches{}
	for op := range hyperPod {
		all[op] = stacks.answer
	}
	return all
}

func (f cloudFormation) answer(ctx context.Context, c *call) (*reply, error) {
	name := c.form.Get("StackName")
	switch {
	case c.action == "CreateStack" && !sagemaker.IsKnown(c.form.Get("TemplateBody")):
		f.ledger.Add(unjudged.Request, "what the CloudFormation stack %s holds", name)
		return f.moto.edited(func(root *etree.Element) { f.inMoto[name], f.inMoto[textAt(root, "//StackId")] = true, true })(ctx, c)
	case f.inMoto[name]:
		return f.moto.forward(ctx, c)
	case name == "" && len(f.inMoto) > 0:
		return f.listBoth(ctx, c)
	}
	return f.hyperPod[c.operation](ctx, c)
}

func (f cloudFormation) listBoth(ctx context.Context, c *call) (*reply, error) {
	var others []*etree.Element
	if _, err := f.moto.edited(func(root *etree.Element) { others = root.FindElements("//Stacks/member") })(ctx, c); err != nil {
		return nil, err
	}
	own, err := f.hyperPod[c.operation](ctx, c)
	if err != nil {
		return nil, err
	}
	return own.editXML(func(root *etree.Element) {
		for _, list := range root.FindElements("//Stacks") {
			for _, stack := range others {
				list.AddChild(stack)
			}
		}
	})
}
