//! Fixed-size records, declared by offset.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

/// A fixed-size record that is read in place.
pub trait Record: FromBytes + IntoBytes + KnownLayout + Immutable + Unaligned + Sync {
    /// Whether these bytes look like the start of a record. It is how a reader finds its place
    /// again after damage; a layout without a magic number cannot tell, and says yes.
    fn is_framed(&self) -> bool {
        true
    }
}

/// Declares a packed record from its size and its fields' offsets, as the format's reference lists
/// them. Gaps become hidden padding; fields that overlap or overrun do not compile. `Default` is
/// all zeros.
macro_rules! layout {
    ($(#[$doc:meta])+ pub struct $name:ident: $size:literal { $($fields:tt)+ }) => {
        $crate::layout::layout!(@next [$(#[$doc])+ $name $size] (0) [] [
            _0 _1 _2 _3 _4 _5 _6 _7 _8 _9 _10 _11 _12 _13 _14 _15 _16 _17 _18 _19 _20 _21 _22 _23 _24 _25 _26 _27
        ] $($fields)+);
    };
    (@next $head:tt ($end:expr) [$($done:tt)*] [$gap:ident $($gaps:ident)*]
        $(#[$doc:meta])+ $offset:literal => $field:ident: $type:ty, $($rest:tt)*
    ) => {
        $crate::layout::layout!(@next $head ($offset + size_of::<$type>()) [
            $($done)*
            #[doc(hidden)] pub $gap: [u8; $crate::layout::gap($end, $offset)],
            $(#[$doc])+ pub $field: $type,
        ] [$($gaps)*] $($rest)*);
    };
    (@next [$(#[$doc:meta])+ $name:ident $size:literal] ($end:expr) [$($done:tt)*] $gaps:tt) => {
        $(#[$doc])+
        #[derive(Clone, Copy)]
        #[derive(zerocopy::FromBytes, zerocopy::IntoBytes, zerocopy::KnownLayout, zerocopy::Immutable, zerocopy::Unaligned)]
        #[repr(C, packed)]
        pub struct $name {
            $($done)*
            #[doc(hidden)] pub _tail: [u8; $crate::layout::gap($end, $size)],
        }

        impl Default for $name {
            fn default() -> Self {
                zerocopy::FromZeros::new_zeroed()
            }
        }
    };
}

pub(crate) use layout;

/// The padding between one field's end and the next one's start.
pub(crate) const fn gap(end: usize, next: usize) -> usize {
    next.checked_sub(end).expect("fields overlap")
}
