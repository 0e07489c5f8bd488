// SPDX-License-Identifier: MIT

// Prints the power of each accelerator, or of those named as in "0,1", through cgo.
//
//	go build -o power main.go
package main

// #cgo pkg-config: accelctl
// #include <accelctl/accelctl.h>
// #include <stdlib.h>
import "C"

import (
	"fmt"
	"math"
	"os"
	"unsafe"
)

// Error is a failure of the library, with a code such as "no_match" to act on.
type Error struct {
	Code, Message string
}

func (e *Error) Error() string {
	return e.Code + ": " + e.Message
}

// An error comes back through an argument and not through the thread, so no goroutine needs
// runtime.LockOSThread.
func takeError(failure *C.struct_accel_error) error {
	defer C.accel_error_free(failure)
	return &Error{
		Code:    C.GoString(C.accel_error_code_name(C.accel_error_get_code(failure))),
		Message: C.GoString(C.accel_error_get_message(failure)),
	}
}

func describe(sample *C.struct_accel_sample, device *C.struct_accel_device) string {
	reading := C.accel_sample_get_reading(sample, device, C.ACCEL_FIELD_POWER)
	watts := float64(C.accel_reading_get_value(reading))
	power := fmt.Sprintf("%.0f W", watts)
	if math.IsNaN(watts) {
		power = C.GoString(C.accel_status_name(C.accel_reading_get_status(reading)))
	}

	// GoString copies, so the text outlives the sample.
	name := C.GoString(C.accel_device_get_name(device))
	return fmt.Sprintf("%d %s: %s", C.accel_device_get_index(device), name, power)
}

func run(args []string) error {
	var failure *C.struct_accel_error
	var list *C.char // nil selects all
	if len(args) > 0 {
		list = C.CString(args[0])
		defer C.free(unsafe.Pointer(list))
	}

	context := C.accel_open(nil, &failure)
	if context == nil {
		return takeError(failure)
	}
	defer C.accel_close(context)

	sample := C.accel_sample(context, nil, &failure)
	if sample == nil {
		return takeError(failure)
	}
	defer C.accel_sample_free(sample)

	selection := C.accel_inventory_select(C.accel_sample_get_inventory(sample), list, &failure)
	if selection == nil {
		return takeError(failure)
	}
	defer C.accel_selection_free(selection)

	for i := C.size_t(0); i < C.accel_selection_get_device_count(selection); i++ {
		fmt.Println(describe(sample, C.accel_selection_get_device(selection, i)))
	}
	return nil
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
