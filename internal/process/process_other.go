//go:build !linux && !darwin

package process

func inspect(int) Process { return Process{} }
