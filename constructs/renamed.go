package constructs

// These lead internal/input/rename to an entry's old key.

func (o *AccessOptions) oldKey() *string        { return &o.RenamedFrom }
func (o *InstanceGroupOptions) oldKey() *string { return &o.RenamedFrom }
func (o *RepositoryOptions) oldKey() *string    { return &o.RenamedFrom }
func (o *EfsVolumeOptions) oldKey() *string     { return &o.RenamedFrom }
