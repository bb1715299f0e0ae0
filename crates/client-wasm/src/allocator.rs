//! Talc, which is smaller than the standard allocator, behind lists of freed small blocks.
//!
//! Reading one event makes and frees some thirty of those. Taking them from a list, where Talc would
//! split and join its gaps, saves an eighth of the time.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::{cell::Cell, ptr};
use talc::wasm::{WasmDynamicTalc, new_wasm_dynamic_allocator};

/// Small blocks come in multiples of this size, and are aligned to half of it.
const STEP: usize = 16;
const SIZES: usize = 20;
/// The lists hold at most 2 MB in all. Other blocks go back to Talc.
const MOST_KEPT: u32 = 512;

#[global_allocator]
static ALLOCATOR: Recycling = Recycling {
    talc: new_wasm_dynamic_allocator(),
    lists: [const { Cell::new((ptr::null_mut(), 0)) }; SIZES],
};

struct Recycling {
    talc: WasmDynamicTalc,
    lists: [FreeList; SIZES],
}

/// The first block and the count. Each block starts with the address of the next.
type FreeList = Cell<(*mut u8, u32)>;

// SAFETY: there is one thread. With more, `new_wasm_dynamic_allocator` does not compile.
unsafe impl Sync for Recycling {}

impl Recycling {
    /// The list for `layout`, and the layout of all its blocks. `None` unless it is small.
    #[inline(always)]
    fn list(&self, layout: Layout) -> Option<(&FreeList, Layout)> {
        let index = layout.size().wrapping_sub(1) / STEP;
        let list = self.lists.get(index).filter(|_| layout.align() <= STEP / 2)?;
        // SAFETY: the alignment is a power of two, and the size is small.
        Some((list, unsafe { Layout::from_size_align_unchecked((index + 1) * STEP, STEP / 2) }))
    }
}

// SAFETY: a block is in a list only between its `dealloc` and its next `alloc`. Talc always sees a
// small block under the one layout of its list, which has room for an address and for what was asked.
unsafe impl GlobalAlloc for Recycling {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe {
            let Some((list, layout)) = self.list(layout) else { return self.talc.alloc(layout) };
            let (first, count @ 1..) = list.get() else { return self.talc.alloc(layout) };
            list.set((*first.cast(), count - 1));
            first
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe {
            let Some((list, layout)) = self.list(layout) else {
                return self.talc.dealloc(block, layout);
            };
            let (first, count @ ..MOST_KEPT) = list.get() else {
                return self.talc.dealloc(block, layout);
            };
            *block.cast() = first;
            list.set((block, count + 1));
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            // Talc can grow a large block where it is.
            if layout.size().min(size) > SIZES * STEP {
                return self.talc.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
