package physics

// Builtin lists the environments that come with the product.
func Builtin() []Definition {
	return []Definition{}
}
