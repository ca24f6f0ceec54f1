//! Calls Python code from Rust, in a way that is safe in a daemon thread at shutdown.
//!
//! Before 3.14, Python ends such a thread with `pthread_exit`, wherever its code next waits for the
//! interpreter. Unwinding through Rust's frames aborts the process. PyO3 guards against that where
//! it attaches, but not where it calls. So the thread sleeps for good, as it does from 3.14 on.

use std::{hint, mem, thread};

use pyo3::ffi::{PyObject, PyObject_CallObject};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

type Call = unsafe extern "C" fn(*mut PyObject, *mut PyObject) -> *mut PyObject;
type UnwindingCall = unsafe extern "C-unwind" fn(*mut PyObject, *mut PyObject) -> *mut PyObject;

struct SleepForGood;

impl Drop for SleepForGood {
    fn drop(&mut self) {
        loop {
            thread::park();
        }
    }
}

pub fn call<'py>(
    function: &Bound<'py, PyAny>,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error: Into<PyErr>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = function.py();
    let arguments = arguments.into_pyobject(py).map_err(Into::into)?;
    // SAFETY: the two ABIs differ only in whether the callee may unwind, and this C function may.
    // `black_box` keeps the optimiser from going by PyO3's declaration, which says that it may not.
    let call =
        hint::black_box(unsafe { mem::transmute::<Call, UnwindingCall>(PyObject_CallObject) });
    let guard = SleepForGood;
    // SAFETY: the thread is attached, both objects are alive, and the second is a tuple.
    let result = unsafe { call(function.as_ptr(), arguments.as_ptr()) };
    mem::forget(guard);
    // SAFETY: the call returns a new reference, or null with an exception set.
    unsafe { Bound::from_owned_ptr_or_err(py, result) }
}
