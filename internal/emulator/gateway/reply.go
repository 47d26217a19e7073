package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/beevik/etree"
	"github.com/fxamacker/cbor/v2"

	"github.com/drydock/drydock/internal/emulator/gateway/model"
	"github.com/drydock/drydock/internal/emulator/limitation"
)

// reply is an answer that has not been sent yet, and can still be mended.
type reply struct {
	status int
	header http.Header
	body   []byte
}

func newReply(status int, contentType string, body []byte) *reply {
	return &reply{status: status, header: http.Header{"Content-Type": {contentType}}, body: body}
}

func (r *reply) ok() bool { return r.status < http.StatusMultipleChoices }

func (r *reply) write(w http.ResponseWriter, method string) {
	maps.Copy(w.Header(), r.header)
	w.Header().Del("Connection")
	if method != http.MethodHead { // where the length is that of the body left out
		w.Header().Set("Content-Length", strconv.Itoa(len(r.body)))
	}
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // fails only if the caller has gone
}

// editXML changes the document of a successful reply.
func (r *reply) editXML(edit func(root *etree.Element)) (*reply, error) {
	if !r.ok() {
		return r, nil
	}
	doc := etree.NewDocument()
	if err := doc.ReadFromBytes(r.body); err != nil || doc.Root() == nil {
		return nil, fmt.Errorf("moto's reply is not XML: %.80q", r.body)
	}
	edit(doc.Root())
	body, err := doc.WriteToBytes()
	return &reply{status: r.status, header: r.header, body: body}, err
}

// textAt returns the text at a path under an element, or "" if there is none.
func textAt(element *etree.Element, path string) string {
	if found := element.FindElement(path); found != nil {
		return found.Text()
	}
	return ""
}

// childOf returns an element's child, which it adds if need be.
func childOf(element *etree.Element, name string) *etree.Element {
	if found := element.SelectElement(name); found != nil {
		return found
	}
	return element.CreateElement(name)
}

func setText(element *etree.Element, child, text string) { childOf(element, child).SetText(text) }

const jsonProtocol = "application/x-amz-json-1.1"

// succeed answers a query-protocol call with the fields of result.
func succeed[Result any](c *call, result Result) (*reply, error) {
	if c.service == "ec2" {
		body, err := marshalAs(c.action+"Response", result)
		return newReply(http.StatusOK, "text/xml", body), err
	}
	body, err := marshalAs(c.action+"Result", result)
	return newReply(http.StatusOK, "text/xml", fmt.Appendf(nil, "<%[1]sResponse>%[2]s</%[1]sResponse>", c.action, body)), err
}

func marshalAs[Value any](name string, value Value) ([]byte, error) {
	var body bytes.Buffer
	err := xml.NewEncoder(&body).EncodeElement(value, xml.StartElement{Name: xml.Name{Local: name}})
	return body.Bytes(), err
}

// refusal is an error that the API itself would return.
type refusal struct{ code, message string }

// typed answers a JSON-protocol call. The SDK's own structs have the protocol's field names.
func typed[In, Out any](handle func(*In) (Out, *refusal)) patch {
	return func(_ context.Context, c *call) (*reply, error) {
		var in In
		if err := json.Unmarshal(c.body, &in); err != nil {
			return nil, err
		}
		out, refused := handle(&in)
		if refused != nil {
			return c.refuse(refused.code, refused.message), nil
		}
		body, err := json.Marshal(out)
		return newReply(http.StatusOK, jsonProtocol, body), err
	}
}

// cannotAnswer owns up to a limit of the emulator. A status of 500 would have the provider retry for an hour.
func (c *call) cannotAnswer(err error) *reply {
	return c.refuse(limitation.Code, "the rehearsal cannot answer "+c.service+" "+c.action+": "+err.Error())
}

// refuse answers with an error in the shape of the call's protocol.
func (c *call) refuse(code, message string) *reply {
	detail := fmt.Sprintf("<Error><Code>%s</Code><Message>%s</Message></Error>", code, html.EscapeString(message))
	switch {
	case c.service == "ec2":
		detail = "<Response><Errors>" + detail + "</Errors></Response>"
	case c.form != nil, c.service == "route53", c.service == "cloudfront", c.service == "s3" && strings.HasPrefix(c.request.URL.Path, "/v20180820/"): // S3 Control
		detail = "<ErrorResponse>" + detail + "</ErrorResponse>"
	case c.request.Header.Get("Content-Type") == model.CBOR:
		body, _ := cbor.Marshal(map[string]string{"__type": code, "message": message}) // strings always encode
		refusal := newReply(http.StatusBadRequest, model.CBOR, body)
		refusal.header.Set("Smithy-Protocol", "rpc-v2-cbor")
		return refusal
	case c.service != "s3":
		body, _ := json.Marshal(map[string]string{"__type": code, "message": message}) // strings always encode
		return newReply(http.StatusBadRequest, jsonProtocol, body)
	}
	return newReply(http.StatusBadRequest, "text/xml", []byte(detail))
}
