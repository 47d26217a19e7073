package standin

import (
	"regexp"

	"github.com/zclconf/go-cty/cty"
)

// windowsImage is a parameter whose value is JSON, which its reader decodes.
var windowsImage = regexp.MustCompile(`^/aws/service/ami-windows-latest/[^/]+-EKS_Optimized-[\d.]+$`)

func init() {
	answers["data.aws_ssm_parameter"] = func(r *Record) facts {
		if !windowsImage.MatchString(text(r.config, "name")) {
			return facts{}
		}
		image := cty.StringVal(`{"image_id": "` + r.ledger.Token() + `", "release_version": "` + r.ledger.Token() + `"}`)
		return facts{"value": image, "insecure_value": image}
	}
}
