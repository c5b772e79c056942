//! The memory files, in torch_npu's form and in msprof's.

use npulake_format::exported::Kind;
use npulake_format::whole_number;
use npulake_schemas::{NpuMemorySample, NpuModuleMemorySample};

use super::files::Files;
use super::sheet::{Column, Row, Sheet};
use crate::diagnostics::{Account, LeftOut};
use crate::output::Output;
use crate::sources::exported::{Life, Moment, Pool, fill};
use crate::sources::times::instant;

const TIME: &str = "Timestamp(us)";
/// Where a file has two of these, the first may say `host`.
const DEVICE: &str = "device type|device|device_id";
/// What torch_npu puts before the names of GE's operators.
const GE_PREFIX: &str = "cann::";

/// A column of sizes, whose unit ends its name.
#[derive(Clone, Copy)]
struct Size(Column, f64);

impl Size {
    fn of(sheet: &Sheet, name: &str) -> Self {
        match sheet.columns([&format!("{name}(mb)"), &format!("{name}(kb)")]) {
            [Column(None), kilobytes] => Self(kilobytes, 1024.0),
            [megabytes, _] => Self(megabytes, 1024.0 * 1024.0),
        }
    }

    fn needed(sheet: &Sheet, name: &str) -> Self {
        sheet.needed(&format!("{name}(KB)|{name}(MB)"));
        Self::of(sheet, name)
    }

    fn bytes(self, row: &Row) -> Option<i64> {
        row.real(self.0).map(|size| (size * self.1).round() as i64)
    }
}

/// The columns of an allocator's totals.
struct Totals {
    sizes: [Size; 3],
    device: Column,
    stream: Column,
}

impl Totals {
    fn of(sheet: &Sheet, prefix: &str) -> Self {
        let sizes = ["allocated", "reserved", "active"].map(|total| Size::of(sheet, &format!("{prefix}total {total}")));
        let [device, stream] = sheet.columns([DEVICE, "stream ptr"]);
        Self { sizes, device, stream }
    }

    fn moment(&self, pool: Pool, time_ns: Option<i64>, row: &Row, account: &Account) -> Option<Moment> {
        let [allocated, reserved, active] = self.sizes.map(|size| size.bytes(row));
        let (device, stream) = (device_of(row, self.device), row.integer(self.stream).filter(|&stream| stream >= 0));
        let active = active.filter(|_| pool != Pool::Ge);
        Some(Moment { pool, device, stream, time_ns: instant(time_ns, account)?, allocated, reserved, active })
    }
}

fn device_of(row: &Row, column: Column) -> Option<i32> {
    parse_device(&row.text(column)?).map(i32::from)
}

fn parse_device(cell: &str) -> Option<u16> {
    let number = cell.split_once(':').filter(|(kind, _)| kind.eq_ignore_ascii_case("NPU")).map_or(cell, |it| it.1);
    whole_number(number.trim())
}

/// The first device that any file names.
pub(super) fn first_device(files: &Files) -> Option<u16> {
    let kinds =
        [Kind::StepTraceTime, Kind::KernelDetails, Kind::ModuleMemory, Kind::MemoryRecord, Kind::OperatorMemory];
    let mut files = kinds.into_iter().filter_map(|kind| files.of(&[kind]).next());
    files.find_map(|file| parse_device(&Sheet::first_cell(file, DEVICE)?))
}

fn timed<T>(item: Option<T>, account: &Account) -> Option<T> {
    account.require(item, LeftOut::IMPOSSIBLE_TIME)
}

pub(super) fn read_events(files: &Files, out: &Output) -> (Vec<Life>, Vec<Moment>) {
    let lives = files.of(&[Kind::OperatorMemory]).filter_map(|file| Sheet::open(file, "Allocation Time(us)", out));
    let totals = files.of(&[Kind::MemoryRecord]).filter_map(|file| Sheet::open(file, TIME, out));
    (lives.flat_map(|sheet| read_lives(sheet, out)).collect(), totals.flat_map(read_totals).collect())
}

fn read_lives(sheet: Sheet, out: &Output) -> Vec<Life> {
    let (name, [released, duration]) = (sheet.needed("Name"), sheet.columns(["release time(us)", "duration(us)"]));
    let (size, [before, after]) =
        (Size::needed(&sheet, "Size"), ["allocation ", "release "].map(|end| Totals::of(&sheet, end)));
    let mut cache = out.texts.cache();
    sheet.collect(|row, account| {
        let name = row.text(name);
        let of_ge = name.as_deref().and_then(|name| name.strip_prefix(GE_PREFIX));
        // msprof's own file has GE's blocks only, and no release time.
        let pool = if of_ge.is_some() || released.0.is_none() { Pool::Ge } else { Pool::Torch };
        let lasted = || row.time_ns?.checked_add(row.nanoseconds(duration).filter(|&ns| ns > 0)?);
        let allocation = before.moment(pool, row.time_ns, row, account);
        let release = after.moment(pool, row.nanoseconds(released).or_else(lasted), row, account);
        let name = of_ge.or(name.as_deref()).map(|name| cache.intern(name));
        timed(allocation.or(release).map(|_| Life { name, size: size.bytes(row), allocation, release }), account)
    })
}

fn read_totals(sheet: Sheet) -> Vec<Moment> {
    let (component, totals) = (sheet.needed("Component"), Totals::of(&sheet, ""));
    sheet.collect(|row, account| {
        let pool = Pool::named(&account.require(row.text(component), LeftOut::Lost("without a component"))?)?;
        timed(totals.moment(pool, row.time_ns, row, account), account)
    })
}

pub(super) fn read_samples(files: &Files, sole_device: u16, out: &Output) {
    let sheets = |kind| files.of(&[kind]).filter_map(|file| Some((Sheet::open(file, TIME, out)?, file.device())));
    let modules = sheets(Kind::ModuleMemory).flat_map(|(sheet, named)| {
        let ([device], module) = (sheet.columns([DEVICE]), sheet.needed("Component"));
        let reserved = Size::needed(&sheet, "Total Reserved");
        let mut cache = out.texts.cache();
        sheet.collect(|row, account| {
            Some(NpuModuleMemorySample {
                device_id: device_of(row, device).unwrap_or(named.unwrap_or(sole_device).into()),
                time_ns: timed(instant(row.time_ns, account), account)?,
                module_id: None,
                module: row.bytes(module).map(|name| cache.intern(name)),
                reserved_bytes: reserved.bytes(row).filter(|&bytes| bytes >= 0),
            })
        })
    });
    fill(modules.collect(), out);

    let whole = sheets(Kind::NpuMemory).flat_map(|(sheet, named)| {
        let ([device], scope) = (sheet.columns([DEVICE]), sheet.needed("event"));
        let [hbm, ddr] = ["hbm", "ddr"].map(|it| Size::needed(&sheet, it));
        sheet.collect(|row, account| {
            let time_ns = timed(instant(row.time_ns, account), account)?;
            let sample = row.bytes(scope).zip(hbm.bytes(row).zip(ddr.bytes(row)));
            let (scope, (hbm_bytes, ddr_bytes)) =
                account.require(sample, LeftOut::Lost("without an event or a size"))?;
            Some(NpuMemorySample {
                device_id: device_of(row, device).unwrap_or(named.unwrap_or(sole_device).into()),
                time_ns,
                scope: if scope.eq_ignore_ascii_case(b"app") { "app" } else { "device" },
                hbm_bytes,
                ddr_bytes,
            })
        })
    });
    fill(whole.collect(), out);
}
