package kernel

// monomial is an earlier term of a polynomial times one coordinate.
type monomial struct{ term, coordinate int }

// monomials lists the terms after the constant up to degree order, by degree and
// then by their sorted coordinates: x0, x1, x0·x0, x0·x1, x1·x1, x0·x0·x0, …
func monomials(dims, order int) []monomial {
	terms := []monomial{{}}
	previous := 0 // where the terms of one degree less begin
	for range order {
		end := len(terms)
		for term := previous; term < end; term++ {
			for coordinate := terms[term].coordinate; coordinate < dims; coordinate++ {
				terms = append(terms, monomial{term, coordinate})
			}
		}
		previous = end
	}
	return terms[1:]
}

// CountTerms returns how many polynomial terms, the constant among them, a basis
// has. It is a float64 since absurd sizes overflow int.
func CountTerms(dims, order int) float64 {
	count := 1.0
	for degree := 1; degree <= order; degree++ {
		count = count * float64(dims+degree) / float64(degree)
	}
	return count
}
