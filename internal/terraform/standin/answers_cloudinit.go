package standin

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

func init() {
	for _, kind := range []string{"data.cloudinit_config", "cloudinit_config", "data.template_cloudinit_config"} {
		answers[kind] = answerCloudInit
	}
}

func answerCloudInit(r *Record) facts {
	isOff := func(name string) bool { return member(r.config, name).RawEquals(cty.False) }
	if !isOff("gzip") {
		return facts{} // no rule reads compressed user data
	}
	boundary := cmp.Or(text(r.config, "boundary"), "MIMEBOUNDARY")
	var message strings.Builder
	fmt.Fprintf(&message, "Content-Type: multipart/mixed; boundary=%q\nMIME-Version: 1.0\r\n", boundary)
	for _, part := range members(r.config, "part") {
		fmt.Fprintf(&message, "\r\n--%s\r\nContent-Transfer-Encoding: 7bit\r\nContent-Type: %s\r\nMime-Version: 1.0\r\n\r\n%s",
			boundary, cmp.Or(text(part, "content_type"), "text/plain"), text(part, "content"))
	}
	fmt.Fprintf(&message, "\r\n--%s--\r\n", boundary)
	if isOff("base64_encode") {
		return facts{"rendered": cty.StringVal(message.String())}
	}
	return facts{"rendered": cty.StringVal(base64.StdEncoding.EncodeToString([]byte(message.String())))}
}
