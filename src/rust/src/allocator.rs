//! Where the engine's memory comes from. Fresh pages cost about as much as the work of filling them.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::{c_int, c_long};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mimalloc::MiMalloc;

/// The system's allocator maps each block of this size by itself. Such a block grows without being copied, and goes
/// back to the system when it is freed.
const LARGE_BYTES: usize = 32 << 20;

/// mimalloc keeps the memory of the small vectors that the pipeline allocates and frees all the time.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn is_large(bytes: usize) -> bool {
    bytes >= LARGE_BYTES
}

/// Blocks from this size on are counted while mimalloc has them.
const COUNTED_BYTES: usize = 16 << 10;
/// Huge pages are slow to come by and quick to use, so they only pay for a job that holds more than this.
const MUCH_BYTES: usize = 128 << 20;

static HELD_BYTES: AtomicUsize = AtomicUsize::new(0);

#[inline]
fn taken(block: *mut u8, bytes: usize) -> *mut u8 {
    if bytes >= COUNTED_BYTES && !block.is_null() && HELD_BYTES.fetch_add(bytes, Relaxed) > MUCH_BYTES {
        prefer_huge_pages_around(block);
    }
    block
}

#[inline]
fn given_back(block: *mut u8, bytes: usize) -> *mut u8 {
    if bytes >= COUNTED_BYTES {
        HELD_BYTES.fetch_sub(bytes, Relaxed);
    }
    block
}

/// The blocks that follow will lie nearby.
#[cfg(target_os = "linux")]
fn prefer_huge_pages_around(block: *mut u8) {
    const REGION: usize = 32 << 20;
    static LAST_START: AtomicUsize = AtomicUsize::new(0);
    let start = block as usize / REGION * REGION;
    if LAST_START.swap(start, Relaxed) != start {
        // SAFETY: the advice changes no contents, whatever lies there.
        unsafe { libc::madvise(start as *mut libc::c_void, 2 * REGION, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages_around(_: *mut u8) {}

// SAFETY: the size of a block tells which allocator has it, and each call goes to that one with its arguments.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe {
            if is_large(layout.size()) { System.alloc(layout) } else { taken(MiMalloc.alloc(layout), layout.size()) }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe {
            if is_large(layout.size()) {
                System.alloc_zeroed(layout)
            } else {
                taken(MiMalloc.alloc_zeroed(layout), layout.size())
            }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe {
            if is_large(layout.size()) {
                System.dealloc(block, layout)
            } else {
                MiMalloc.dealloc(given_back(block, layout.size()), layout)
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above. A block that changes hands is copied up to the lesser of its sizes.
        unsafe {
            match (is_large(layout.size()), is_large(size)) {
                (true, true) => System.realloc(block, layout, size),
                (false, false) => taken(MiMalloc.realloc(given_back(block, layout.size()), layout, size), size),
                _ => {
                    let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}

unsafe extern "C" {
    safe fn mi_option_get(option: c_int) -> c_long;
    safe fn mi_option_set(option: c_int, value: c_long);
}

/// mimalloc reserves addresses a gigabyte at a time, which under `ulimit -v` leaves too few for the large blocks.
/// `entrypoint.c` calls this before anything is allocated.
#[unsafe(no_mangle)]
extern "C" fn rxscale_set_up_allocator() {
    // The crate has no name for `mi_option_arena_reserve`, which is in kilobytes. Its usual value confirms it.
    const ARENA_RESERVE: c_int = 23;
    if mi_option_get(ARENA_RESERVE) == 1 << 20 {
        mi_option_set(ARENA_RESERVE, 64 << 10);
    }
}
