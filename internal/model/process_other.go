//go:build !linux && !darwin

package model

func inspect(int) process { return process{} }
