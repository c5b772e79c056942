//! How the operators of a query share a memory limit.

use std::fmt;

use datafusion::common::{Result, resources_err};
use datafusion::execution::memory_pool::{GreedyMemoryPool, MemoryLimit, MemoryPool, MemoryReservation};

/// First come, first served, except that an operator that can spill gets one partition's share.
///
/// In DataFusion's greedy pool, one partition of a sort starves the others, and the query fails. Its
/// fair pool divides by the number of operators, which in the larger views are many and mostly small.
#[derive(Debug)]
pub(crate) struct SharedPool {
    all: GreedyMemoryPool,
    share: usize,
}

impl SharedPool {
    pub fn new(bytes: usize, partitions: usize) -> Self {
        // One share is left for what cannot spill, such as merges.
        Self { all: GreedyMemoryPool::new(bytes), share: bytes / (partitions + 1) }
    }
}

impl MemoryPool for SharedPool {
    fn name(&self) -> &str {
        "shared"
    }

    fn grow(&self, reservation: &MemoryReservation, additional: usize) {
        self.all.grow(reservation, additional);
    }

    fn shrink(&self, reservation: &MemoryReservation, shrink: usize) {
        self.all.shrink(reservation, shrink);
    }

    fn try_grow(&self, reservation: &MemoryReservation, additional: usize) -> Result<()> {
        if reservation.consumer().can_spill() && reservation.size().saturating_add(additional) > self.share {
            return resources_err!("{} has used its share of {} bytes", reservation.consumer().name(), self.share);
        }
        self.all.try_grow(reservation, additional)
    }

    fn reserved(&self) -> usize {
        self.all.reserved()
    }

    fn memory_limit(&self) -> MemoryLimit {
        self.all.memory_limit()
    }
}

impl fmt::Display for SharedPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.all.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use datafusion::execution::memory_pool::MemoryConsumer;

    use super::*;

    #[test]
    fn one_partition_cannot_take_what_the_others_need() {
        let pool: Arc<dyn MemoryPool> = Arc::new(SharedPool::new(300, 2));
        let [first, second, merge] =
            [true, true, false].map(|spills| MemoryConsumer::new("sort").with_can_spill(spills).register(&pool));
        first.try_grow(100).unwrap();
        assert!(first.try_grow(1).is_err());
        merge.try_grow(150).unwrap();
        second.try_grow(50).unwrap();
        assert!(second.try_grow(1).is_err());
    }
}
