package tftext

// Tree escapes every key and text in a value that encoding/json has decoded.
func Tree(value any) any {
	switch value := value.(type) {
	case string:
		return Escape(value)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = Tree(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, item := range value {
			object[Escape(key)] = Tree(item)
		}
		return object
	default:
		return value
	}
}
