package hook

// KarpenterCommand removes Karpenter's nodes while its controller still runs. Like the other names, it cannot change.
const KarpenterCommand = "remove-karpenter-nodes"

// Karpenter is the input of KarpenterCommand.
type Karpenter Wait

func (Karpenter) command() string { return KarpenterCommand }
