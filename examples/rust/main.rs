// SPDX-License-Identifier: MIT

//! Prints the power of each accelerator, through a small safe wrapper.
//!
//!     rustc --edition 2021 -o power main.rs $(pkg-config --libs accelctl)

use std::ffi::CStr;
use std::os::raw::c_char;
use std::process::ExitCode;
use std::ptr;

/// Every handle is opaque, so there is no layout to copy. Enumerations are plain integers here,
/// since a later release may return a value that a Rust enum would not have.
mod sys {
    use std::os::raw::{c_char, c_int, c_uint};

    macro_rules! opaque {
        ($($name:ident),*) => { $(#[repr(C)] pub struct $name([u8; 0]);)* };
    }
    opaque!(Config, Context, Device, Error, Inventory, Query, Sample);

    extern "C" {
        pub fn accel_open(config: *const Config, error: *mut *mut Error) -> *mut Context;
        pub fn accel_close(context: *mut Context);
        pub fn accel_sample(
            context: *mut Context,
            query: *const Query,
            error: *mut *mut Error,
        ) -> *mut Sample;
        pub fn accel_sample_free(sample: *mut Sample);
        pub fn accel_sample_get_inventory(sample: *const Sample) -> *const Inventory;
        pub fn accel_sample_get_value(
            sample: *const Sample,
            device: *const Device,
            field: c_uint,
        ) -> f64;
        pub fn accel_field_from_name(name: *const c_char) -> c_int;
        pub fn accel_inventory_get_device(all: *const Inventory, index: usize) -> *const Device;
        pub fn accel_device_get_name(device: *const Device) -> *const c_char;
        pub fn accel_error_get_message(error: *const Error) -> *const c_char;
        pub fn accel_error_free(error: *mut Error);
    }
}

/// The library's text is always UTF-8. It lives as long as the object that it came from.
unsafe fn text<'a>(pointer: *const c_char) -> &'a str {
    std::str::from_utf8_unchecked(CStr::from_ptr(pointer).to_bytes())
}

/// Turns "NULL, and an error through the last argument" into a Result.
unsafe fn check<T>(call: impl FnOnce(*mut *mut sys::Error) -> *mut T) -> Result<*mut T, String> {
    let mut error = ptr::null_mut();
    let result = call(&mut error);
    if !result.is_null() {
        return Ok(result);
    }
    let message = text(sys::accel_error_get_message(error)).to_owned();
    sys::accel_error_free(error);
    Err(message)
}

struct Context(*mut sys::Context);

/// It owns its data, so it borrows nothing from the context.
struct Sample(*mut sys::Sample);

/// It belongs to its sample, which the borrow checker enforces.
struct Device<'a>(&'a Sample, *const sys::Device);

impl Context {
    fn open() -> Result<Context, String> {
        unsafe { check(|error| sys::accel_open(ptr::null(), error)).map(Context) }
    }

    fn sample(&self) -> Result<Sample, String> {
        unsafe { check(|error| sys::accel_sample(self.0, ptr::null(), error)).map(Sample) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        unsafe { sys::accel_close(self.0) }
    }
}

impl Sample {
    fn devices(&self) -> impl Iterator<Item = Device<'_>> {
        let inventory = unsafe { sys::accel_sample_get_inventory(self.0) };
        (0..)
            .map(move |index| unsafe { sys::accel_inventory_get_device(inventory, index) })
            .take_while(|device| !device.is_null())
            .map(|device| Device(self, device))
    }
}

impl Drop for Sample {
    fn drop(&mut self) {
        unsafe { sys::accel_sample_free(self.0) }
    }
}

impl Device<'_> {
    fn name(&self) -> &str {
        unsafe { text(sys::accel_device_get_name(self.1)) }
    }

    fn watts(&self) -> Option<f64> {
        let Device(sample, device) = *self;

        // With names, a binding need not copy the header's constants.
        let field = unsafe { sys::accel_field_from_name(b"power_watts\0".as_ptr().cast()) };
        let value = unsafe { sys::accel_sample_get_value(sample.0, device, field as _) };
        Some(value).filter(|value| !value.is_nan())
    }
}

fn run() -> Result<(), String> {
    let sample = Context::open()?.sample()?;
    for (index, device) in sample.devices().enumerate() {
        match device.watts() {
            Some(watts) => println!("{index} {}: {watts:.0} W", device.name()),
            None => println!("{index} {}: unknown", device.name()),
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    if let Err(message) = run() {
        eprintln!("{message}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
