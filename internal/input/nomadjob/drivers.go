package nomadjob

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// allowedCapabilities are the default allow_caps of both drivers.
var allowedCapabilities = strings.Fields("audit_write chown dac_override fowner fsetid kill mknod net_bind_service setfcap setgid setpcap setuid sys_chroot")

var privateEcr = regexp.MustCompile(`^\d{12}\.dkr[.-]ecr[\w.-]*/`)

func (r *review) checkDriver(group, task block) {
	driver := task.text("driver", Computed)
	if isOther(driver, "docker", "exec") {
		r.refuse(task.at("driver"), "asks for the driver "+driver+", which the clients do not enable", "use docker or exec")
		return
	}
	for _, config := range task.all("config") {
		for _, name := range config.list("cap_add") {
			if driver != Computed && name != Computed && !slices.Contains(allowedCapabilities, strings.TrimPrefix(strings.ToLower(name), "cap_")) {
				r.refuse(config.at("cap_add"), "adds the capability "+name+", which the clients do not allow", "remove it; they allow "+strings.Join(allowedCapabilities, ", "))
			}
		}
		if driver == "docker" {
			r.checkDocker(group, config)
		}
	}
}

func (r *review) checkDocker(group, config block) {
	if runtime := config.text("runtime", "runc"); isOther(runtime, "runc", "") {
		r.refuse(config.at("runtime"), "asks for the runtime "+runtime+", and the clients' Docker has only runc", "remove runtime")
	}
	if privateEcr.MatchString(config.interpolated("image")) && len(config.all("auth")) == 0 && !config.has("auth") && !config.mayHaveMore("auth") && !config.has("load") {
		r.refuse(config.at("image"), "pulls from a private ECR registry, and the clients' Docker has no credential helper, whatever their policies",
			"give the task an auth block, or use a public registry")
	}
	if mode := config.text("network_mode", ""); mode != Computed && !strings.HasPrefix(mode, "container:") {
		for _, label := range config.list("ports") {
			r.checkPortLabel(group, config.at("ports"), label)
		}
	}
	if !r.Efs {
		r.checkHostAccess(config)
	}
}

func (r *review) checkHostAccess(config block) {
	const why = ", which the clients' Docker allows only in a cluster with efs"
	const remedy = "mount a folder of the task's own, such as local/data, or add efs and claim one of its volumes"
	if config.text("privileged", "false") == "true" {
		r.refuse(config.at("privileged"), "asks for a privileged container"+why, "remove privileged")
	}
	if driver := config.text("volume_driver", ""); isOther(driver, "") {
		r.refuse(config.at("volume_driver"), "asks for the volume driver "+driver+why, remedy)
	}
	for _, volume := range config.list("volumes") {
		if source, _, _ := strings.Cut(volume, ":"); leavesAllocation(source) {
			r.refuse(config.at("volumes"), "mounts the host's "+source+why, remedy)
		}
	}
	checkMount := func(line int, kind, source string) {
		if kind == "bind" && leavesAllocation(source) {
			r.refuse(line, "mounts the host's "+source+why, remedy)
		} else if isOther(kind, "bind", "tmpfs") {
			r.refuse(line, "mounts a Docker volume"+why, remedy)
		}
	}
	for _, mount := range slices.Concat(config.all("mount"), config.all("mounts")) {
		checkMount(mount.line, mount.text("type", "volume"), mount.text("source", ""))
	}
	if mounts := config.value("mounts"); mounts.IsWhollyKnown() && !mounts.IsNull() && mounts.CanIterateElements() {
		for _, mount := range mounts.AsValueSlice() {
			checkMount(config.at("mounts"), field(mount, "type", "volume"), field(mount, "source", ""))
		}
	}
}

func field(object cty.Value, name, otherwise string) string {
	switch {
	case object.IsNull() || !object.Type().IsObjectType():
		return Computed
	case !object.Type().HasAttribute(name):
		return otherwise
	default:
		return asText(object.GetAttr(name))
	}
}

// leavesAllocation takes a path from a task's folder, which is one below the allocation's.
func leavesAllocation(source string) bool {
	return path.IsAbs(source) || strings.HasPrefix(path.Join("task", source)+"/", "../")
}
