//! Collects each group's intervals. They are sorted once, when the result is asked for.

use std::sync::Arc;

use datafusion::arrow::array::{Array, ArrayRef, AsArray, BooleanArray, Int64Array, ListArray, StructArray};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::datatypes::{DataType, Field, Fields, Int64Type};
use datafusion::common::{Result, ScalarValue};
use datafusion::logical_expr::{Accumulator, EmitTo, GroupsAccumulator};
use npulake_intervals::{Interval, IntervalSet};

use super::Operation;

#[derive(Debug)]
pub(super) struct Groups {
    operation: Operation,
    groups: Vec<[Vec<Interval>; 2]>,
    /// The summed capacity of the lists, so that `size` need not visit them.
    capacity: usize,
}

impl Groups {
    pub fn new(operation: Operation) -> Self {
        Self { operation, groups: Vec::new(), capacity: 0 }
    }

    fn add(&mut self, group: usize, side: usize, interval: Interval) {
        let list = &mut self.groups[group][side];
        match list.last_mut() {
            _ if interval.is_empty() => {}
            // Tables are sorted by time, so most overlaps end here and take no memory.
            Some(last) if (last.start..=last.end).contains(&interval.start) => last.end = last.end.max(interval.end),
            _ => {
                let before = list.capacity();
                list.push(interval);
                self.capacity += list.capacity() - before;
            }
        }
    }

    fn take(&mut self, emit_to: EmitTo) -> Vec<[Vec<Interval>; 2]> {
        let groups = emit_to.take_needed(&mut self.groups);
        self.capacity -= groups.iter().flatten().map(Vec::capacity).sum::<usize>();
        groups
    }

    fn states(groups: &[[Vec<Interval>; 2]]) -> Vec<ArrayRef> {
        [0, 1].map(|side| lists(groups.iter().map(|group| &group[side]))).into()
    }
}

impl GroupsAccumulator for Groups {
    fn update_batch(
        &mut self,
        values: &[ArrayRef],
        groups: &[usize],
        filter: Option<&BooleanArray>,
        group_count: usize,
    ) -> Result<()> {
        self.groups.resize_with(group_count, Default::default);
        let (starts, ends) = (values[0].as_primitive::<Int64Type>(), values[1].as_primitive::<Int64Type>());
        let sides = values.get(2).map(|sides| sides.as_boolean());
        for (row, &group) in groups.iter().enumerate() {
            let passes = filter.is_none_or(|filter| filter.is_valid(row) && filter.value(row));
            if passes && starts.is_valid(row) && ends.is_valid(row) && sides.is_none_or(|sides| sides.is_valid(row)) {
                let side = usize::from(sides.is_some_and(|sides| !sides.value(row)));
                self.add(group, side, starts.value(row)..ends.value(row));
            }
        }
        Ok(())
    }

    fn merge_batch(&mut self, states: &[ArrayRef], groups: &[usize], group_count: usize) -> Result<()> {
        self.groups.resize_with(group_count, Default::default);
        for (side, state) in states.iter().enumerate() {
            let state = state.as_list::<i32>();
            let [starts, ends] = [0, 1].map(|at| state.values().as_struct().column(at).as_primitive::<Int64Type>());
            for (&group, bounds) in groups.iter().zip(state.offsets().windows(2)) {
                for at in bounds[0] as usize..bounds[1] as usize {
                    self.add(group, side, starts.value(at)..ends.value(at));
                }
            }
        }
        Ok(())
    }

    fn evaluate(&mut self, emit_to: EmitTo) -> Result<ArrayRef> {
        let groups = self.take(emit_to).into_iter();
        Ok(self.operation.apply(groups.map(|sides| sides.map(IntervalSet::from_iter))))
    }

    fn state(&mut self, emit_to: EmitTo) -> Result<Vec<ArrayRef>> {
        Ok(Self::states(&self.take(emit_to)))
    }

    fn convert_to_state(&self, values: &[ArrayRef], filter: Option<&BooleanArray>) -> Result<Vec<ArrayRef>> {
        let rows = Vec::from_iter(0..values[0].len());
        let mut each = Self::new(self.operation);
        each.update_batch(values, &rows, filter, rows.len())?;
        each.state(EmitTo::All)
    }

    fn size(&self) -> usize {
        self.groups.capacity() * size_of::<[Vec<Interval>; 2]>() + self.capacity * size_of::<Interval>()
    }
}

/// The only group of a query without `GROUP BY`, or of a window.
#[derive(Debug)]
pub(super) struct Single(Groups);

impl Single {
    pub fn new(operation: Operation) -> Self {
        Self(Groups { operation, groups: vec![Default::default()], capacity: 0 })
    }
}

impl Accumulator for Single {
    fn update_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        self.0.update_batch(values, &vec![0; values[0].len()], None, 1)
    }

    fn merge_batch(&mut self, states: &[ArrayRef]) -> Result<()> {
        self.0.merge_batch(states, &vec![0; states[0].len()], 1)
    }

    /// Keeps the intervals, since a growing window asks again.
    fn evaluate(&mut self) -> Result<ScalarValue> {
        let groups = self.0.groups.iter().cloned().map(|sides| sides.map(IntervalSet::from_iter));
        ScalarValue::try_from_array(&self.0.operation.apply(groups), 0)
    }

    fn state(&mut self) -> Result<Vec<ScalarValue>> {
        Groups::states(&self.0.groups).iter().map(|state| ScalarValue::try_from_array(state, 0)).collect()
    }

    fn size(&self) -> usize {
        size_of_val(self) + self.0.size()
    }
}

fn bounds() -> Fields {
    ["start_ns", "end_ns"].map(|name| Field::new(name, DataType::Int64, true)).into_iter().collect()
}

/// The type of [`lists`].
pub(super) fn lists_type() -> DataType {
    DataType::new_list(DataType::Struct(bounds()), true)
}

/// A column with one list of intervals per row.
pub(super) fn lists(rows: impl Iterator<Item = impl AsRef<[Interval]>>) -> ArrayRef {
    let (mut starts, mut ends) = (Vec::new(), Vec::new());
    let offsets = OffsetBuffer::from_lengths(rows.map(|row| {
        starts.extend(row.as_ref().iter().map(|interval| interval.start));
        ends.extend(row.as_ref().iter().map(|interval| interval.end));
        row.as_ref().len()
    }));
    let columns = [starts, ends].map(|column| Arc::new(Int64Array::from(column)) as ArrayRef);
    let intervals = StructArray::new(bounds(), columns.into(), None);
    let item = Field::new_list_field(intervals.data_type().clone(), true);
    Arc::new(ListArray::new(Arc::new(item), offsets, Arc::new(intervals), None))
}
