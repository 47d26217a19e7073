package platform

// AdoptedNodes are those that an adopted cluster is taken to have. Nothing is known of their pools.
type AdoptedNodes struct{ NodeGroups }
