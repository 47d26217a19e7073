package topology

import (
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"regexp"
	"strings"
)

// Image is what can be known of a fleet's machine image. An empty field is unknown.
type Image struct {
	// OS is al2023, bottlerocket or windows, and Architecture x86_64 or arm64.
	OS, Architecture string
	// Source is the AMI type or the parameter that it was read from.
	Source string
}

// Image reads the fleet's AMI type, or the public parameter that its image id comes from.
func (f *Fleet) Image() Image {
	var image Image
	if id := f.Template.Get("image_id"); !id.Absent() {
		image.Source, _ = strings.CutPrefix(id.String(), "resolve:ssm:")
		if parameter, _ := id.Ref(); parameter != nil && parameter.Type == "data.aws_ssm_parameter" {
			image.Source = parameter.Get("name").String()
		}
		if ami, _ := id.Ref(); ami != nil && ami.Type == "data.aws_ami" {
			image.Source = publicImageName(ami)
		} else if !strings.HasPrefix(image.Source, "/aws/service/") {
			return Image{}
		}
	} else if amiType := f.Get("ami_type"); f.Kind == Managed && !f.Foreign && amiType.Known() {
		image.Source = amiType.Text()
	} else if f.Kind == Managed && !f.Foreign && amiType.Absent() {
		image.Source = "AL2023_x86_64_STANDARD"
	}
	source := strings.ToLower(image.Source)
	for text, architecture := range map[string]string{"x86_64": "x86_64", "arm64": "arm64", "arm_64": "arm64", "aarch64": "arm64"} {
		if strings.Contains(source, text) {
			image.Architecture = architecture
		}
	}
	for text, os := range map[string]string{"al2023": "al2023", "amazon-linux-2023": "al2023", "bottlerocket": "bottlerocket"} {
		if strings.Contains(source, text) {
			image.OS = os
		}
	}
	if strings.Contains(source, "windows") {
		image.OS = "windows"
	}
	return image
}

// publicImageName returns the one name that an image is looked up by, if it is like those of AWS's images for EKS.
func publicImageName(ami *Block) string {
	for _, filter := range ami.Get("filter").Items() {
		names := filter.Get("values").Items()
		if filter.Get("name").Is("name") && len(names) == 1 && publicImage.MatchString(names[0].Text()) {
			return names[0].String()
		}
	}
	return ""
}

var publicImage = regexp.MustCompile(`^(amazon-eks-(arm64-|gpu-)?node-|bottlerocket-aws-k8s-)`)

// BootsItself reports whether EKS adds nothing to the fleet's user data.
func (f *Fleet) BootsItself() bool {
	return f.Kind == SelfManaged || f.Kind == Managed && !f.Template.Get("image_id").Absent()
}

// NodeConfigs returns the nodeadm documents of AL2023 user data, and its other parts.
func (f *Fleet) NodeConfigs() (configs []Value, scripts []string) {
	for _, part := range mimeParts(f.UserData.Text()) {
		if !strings.Contains(part, "node.eks.aws/") || strings.HasPrefix(part, "#") && !strings.HasPrefix(part, "# ") {
			scripts = append(scripts, part)
			continue
		}
		configs = append(configs, f.UserData.WithText(part).Document())
	}
	return configs, scripts
}

func mimeParts(text string) []string {
	if text == "" {
		return nil
	}
	message, err := mail.ReadMessage(strings.NewReader(text))
	if err != nil {
		return []string{text}
	}
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil || parameters["boundary"] == "" {
		return []string{text}
	}
	var parts []string
	for reader := multipart.NewReader(message.Body, parameters["boundary"]); ; {
		part, err := reader.NextPart()
		if err != nil {
			return parts
		}
		content, _ := io.ReadAll(part) // a part that is cut short is judged as far as it goes
		parts = append(parts, strings.TrimSpace(string(content)))
	}
}

var taintsFlag = regexp.MustCompile(`--register-with-taints=([^\s"']+)`)

// RepellingTaints returns the keys of the taints that keep pods off the fleet's nodes.
func (f *Fleet) RepellingTaints() []string {
	var keys []string
	add := func(key, effect string) {
		for _, repelling := range []string{"NO_SCHEDULE", "NO_EXECUTE", "NoSchedule", "NoExecute"} {
			if effect == repelling || strings.HasSuffix(effect, ":"+repelling) {
				keys = append(keys, key)
			}
		}
	}
	for _, taint := range f.Get("taint").Items() {
		add(taint.Get("key").Text(), taint.Get("effect").Text())
	}
	for _, taint := range f.Spec.Get("KubernetesConfig", "Taints").Items() {
		add(taint.Get("Key").Text(), taint.Get("Effect").Text())
	}
	for _, flag := range taintsFlag.FindAllStringSubmatch(f.UserData.Text(), -1) {
		for taint := range strings.SplitSeq(flag[1], ",") {
			key, _, _ := strings.Cut(strings.ReplaceAll(taint, ":", "="), "=")
			add(key, taint)
		}
	}
	if f.Image().OS == "bottlerocket" {
		taints := f.UserData.TOML().Get("settings", "kubernetes", "node-taints")
		for _, key := range taints.Keys() {
			for _, effect := range taints.Get(key).Items() {
				add(key, effect.Text())
			}
		}
	}
	return keys
}
