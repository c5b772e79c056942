//! `stars_soc_profile.data`: samples of the STARS scheduler, in one 64-byte envelope on every chip.

use std::ops::RangeInclusive;

use zerocopy::IntoBytes;

use crate::Record;
use crate::device::StarsHeader;
use crate::layout::layout;

layout! {
    /// Any sample.
    pub struct StarsSample: 64 {
        /// Its function is the kind of sample.
        0 => header: StarsHeader,
        /// When it was taken.
        8 => tick: u64,
    }
}

impl StarsSample {
    /// The stream's stem.
    pub const STREAM: &str = "stars_soc_profile.data";
    /// The functions of the samples that have a published layout.
    pub const DECODED: RangeInclusive<u8> = 0x18..=0x1D;

    /// The sample's fields, if it is of the kind `R`.
    pub fn as_kind<R: StarsKind>(&self) -> Option<&R> {
        R::ref_from_bytes(self.as_bytes()).ok().filter(|_| self.header.function() == R::FUNCTION)
    }
}

impl Record for StarsSample {
    fn is_framed(&self) -> bool {
        self.header.magic == StarsHeader::MAGIC
    }
}

/// The layout of one kind of sample.
pub trait StarsKind: Record {
    /// The function in its header.
    const FUNCTION: u8;
}

macro_rules! kinds {
    ($($function:literal => $($layout:ty),+;)+) => {$($(
        impl Record for $layout {}
        impl StarsKind for $layout {
            const FUNCTION: u8 = $function;
        }
    )+)+};
}

kinds! {
    0x18 => StarsQosRecord;
    0x19 => SioRecord, SioRecordV6;
    0x1A => AccPmuRecord;
    0x1B => LinkTransferRecord, DieTransferRecord;
    0x1C => SocLevelsRecord;
    0x1D => LowPowerRecord;
}

layout! {
    /// The bandwidth of each class of traffic.
    pub struct StarsQosRecord: 64 {
        /// On the 950, its high field is the die.
        0 => header: StarsHeader,
        /// MB/s, in the order of `qosEvents` in `sample.json`.
        32 => bandwidths: [u32; 8],
    }
}

layout! {
    /// The bytes that a die moved since its previous sample.
    pub struct SioRecord: 64 {
        /// The die.
        18 => die: u16,
        /// Received on the request, response, snoop and data channels.
        32 => rx: [u32; 4],
        /// Sent on them.
        48 => tx: [u32; 4],
    }
}

layout! {
    /// The 950's form of [`SioRecord`].
    pub struct SioRecordV6: 64 {
        /// Its high field is the die.
        0 => header: StarsHeader,
        /// Received.
        28 => rx: [u32; 4],
        /// Sent.
        48 => tx: [u32; 4],
    }
}

layout! {
    /// The load on one accelerator, as levels. The vendor's two decoders disagree on which are the
    /// reads; this follows the one that reads `stars_soc_profile.data`.
    pub struct AccPmuRecord: 64 {
        /// The accelerator.
        18 => accelerator: u16,
        /// Its write bandwidth.
        32 => write_bandwidth: u64,
        /// Its read bandwidth.
        40 => read_bandwidth: u64,
        /// Its outstanding writes.
        48 => write_outstanding: u64,
        /// Its outstanding reads.
        56 => read_outstanding: u64,
    }
}

layout! {
    /// The traffic of one link, as levels.
    pub struct LinkTransferRecord: 64 {
        /// Its high field is [`PA`](Self::PA) or [`PCIE`](Self::PCIE).
        0 => header: StarsHeader,
        /// Bits 0-5 are the link.
        18 => link_word: u16,
        /// For PA, received and sent; for PCIe, written and read.
        32 => levels: [u64; 2],
    }
}

impl LinkTransferRecord {
    /// A link between chips.
    pub const PA: u8 = 0x3F;
    /// A PCIe link.
    pub const PCIE: u8 = 0x22;

    /// The link's number.
    pub fn link(&self) -> u16 {
        self.link_word & 63
    }
}

layout! {
    /// The PCIe traffic of one die of the 950, as levels.
    pub struct DieTransferRecord: 64 {
        /// Its high field is the die.
        0 => header: StarsHeader,
        /// Written; all ones if it was not measured.
        16 => write: u64,
        /// Read; likewise.
        24 => read: u64,
    }
}

layout! {
    /// The load on the memory paths. The vendor's decoder and its outputs name the two levels the
    /// other way round; these are the names of the outputs.
    pub struct SocLevelsRecord: 64 {
        /// Both levels.
        32 => levels: u16,
    }
}

impl SocLevelsRecord {
    /// The level of the L2 buffer.
    pub fn l2_buffer(&self) -> u16 {
        self.levels & 7
    }

    /// The level of the MATA.
    pub fn mata(&self) -> u16 {
        self.levels >> 3 & 0xFF
    }
}

layout! {
    /// The readings of one die's power manager.
    pub struct LowPowerRecord: 64 {
        /// Its high field is the die.
        0 => header: StarsHeader,
        /// Ten hardware readings, then ten software readings, swapped in pairs.
        24 => slots: [u16; 20],
    }
}

impl LowPowerRecord {
    /// The dies that have AI Cores.
    pub const COMPUTE_DIES: RangeInclusive<i32> = 0..=1;

    /// A hardware reading, from 0 to 9.
    pub fn hardware(&self, index: usize) -> u16 {
        self.slots[index ^ 1]
    }

    /// A software reading, from 0 to 9. The first is the frequency in MHz.
    pub fn software(&self, index: usize) -> u16 {
        self.slots[10 + (index ^ 1)]
    }
}

#[cfg(test)]
mod tests {
    use zerocopy::FromBytes;

    use super::*;

    #[test]
    fn the_frequency_is_at_offset_46_of_a_low_power_sample() {
        let mut bytes = [0; 64];
        bytes[..4].copy_from_slice(StarsHeader::new(0x1D, 0, 1).as_bytes());
        bytes[46..48].copy_from_slice(&1650_u16.to_le_bytes());
        let sample = StarsSample::ref_from_bytes(&bytes).unwrap();
        assert_eq!(sample.as_kind::<LowPowerRecord>().unwrap().software(0), 1650);
        assert!(sample.as_kind::<SioRecord>().is_none());
    }
}
