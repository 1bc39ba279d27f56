//go:build !amd64

package vec

func available() []kernels { return []kernels{portable()} }
