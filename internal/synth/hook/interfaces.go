package hook

// InterfacesCommand frees a node group's own security group. Like the other names, it cannot change.
const InterfacesCommand = "sweep-interfaces"

// Interfaces is the input of InterfacesCommand.
type Interfaces struct {
	Target
	SecurityGroupID string `json:"security_group_id"`
}

func (Interfaces) command() string { return InterfacesCommand }
