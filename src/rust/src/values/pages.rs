//! The fresh memory of R's vectors.

use extendr_ffi::{Rf_allocVector, SEXPTYPE};

/// R grows its heap in small steps, and collects all garbage before each. One large vector that is dropped unwritten
/// makes it take a single step. Must run on R's thread.
pub fn make_room(bytes: usize) {
    if bytes > 64 << 20 {
        // SAFETY: this is R's thread, and the vector is not used.
        unsafe { Rf_allocVector(SEXPTYPE::RAWSXP, bytes as isize) };
    }
}

/// Has the system supply the pages of `len` values in one go, which is quicker than a fault for each as it is written.
#[cfg(target_os = "linux")]
pub fn about_to_write<T>(start: *mut T, len: usize) {
    // A multiple of every usual page size.
    const STEP: usize = 64 << 10;
    let (first, end) = ((start as usize).next_multiple_of(STEP), start as usize + len * size_of::<T>());
    if first < end {
        // SAFETY: the advice changes no contents. An old kernel refuses it, and the pages then come one by one.
        unsafe { libc::madvise(first as *mut libc::c_void, end - first, libc::MADV_POPULATE_WRITE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub fn about_to_write<T>(_: *mut T, _: usize) {}
