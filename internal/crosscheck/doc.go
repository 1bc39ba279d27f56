// Package crosscheck holds only tests. They hold the grid to references computed without this
// module, and every sampler to the grid's results, which are kept in testdata/grid.
//
// To compute those again:
//
//	go test ./internal/crosscheck -run TestGridIsAsStored -update
package crosscheck
