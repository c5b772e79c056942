//! Communicators: all that is known about each, and which ranks their members are.

use foldhash::HashMap;
use itertools::Itertools;
use npulake_schemas::{CommGroup, Text, Texts};

use crate::activity::Activity;

/// HCCL's name for the group of all ranks, in their order.
const WORLD: &str = "hccl_world_group";
/// A group that claims more ranks than this is corrupt.
const MAX_RANKS: i32 = 1 << 20;

/// Makes one row of all that is known about each group, and gives tasks their peer's rank in the job.
/// Where the rows of a group disagree, the first counts.
pub(super) fn describe(activity: &mut Activity, texts: &Texts) {
    let Activity { comm_ops, comm_tasks, comm_groups, .. } = activity;
    let told =
        |group_id, local_rank, group_size| CommGroup { group_id, local_rank, group_size, ..CommGroup::default() };
    let by_ops = comm_ops.iter().filter_map(|op| Some(told(op.group_id?, None, op.group_size)));
    let by_tasks = comm_tasks.iter().filter_map(|task| Some(told(task.group_id?, task.local_rank, None)));

    let mut groups: HashMap<Text, CommGroup> = HashMap::default();
    for more in comm_groups.drain(..).chain(by_ops).chain(by_tasks) {
        let group = groups.entry(more.group_id).or_insert_with(|| more.clone());
        group.group_name = group.group_name.or(more.group_name);
        group.role = group.role.or(more.role);
        group.local_rank = group.local_rank.or(more.local_rank);
        group.group_size = group.group_size.or(more.group_size);
        group.member_rank_ids = group.member_rank_ids.or(more.member_rank_ids);
    }
    for world in groups.values_mut().filter(|group| group.group_name.is_some_and(|name| &texts[name] == WORLD)) {
        let size = world.group_size.filter(|size| (1..=MAX_RANKS).contains(size));
        world.member_rank_ids = world.member_rank_ids.or(size.map(|size| texts.intern_whole(&(0..size).join(","))));
    }

    let ranks = |list: Text| texts[list].split(',').map(|rank| rank.parse().ok()).collect();
    let members: HashMap<Text, Vec<Option<i32>>> =
        groups.values().filter_map(|group| Some((group.group_id, ranks(group.member_rank_ids?)))).collect();
    for task in comm_tasks {
        let member = || *members.get(&task.group_id?)?.get(usize::try_from(task.remote_rank?).ok()?)?;
        task.remote_rank_id = task.remote_rank_id.or(member());
    }
    for op in comm_ops {
        op.group_size = op.group_size.or_else(|| groups[&op.group_id?].group_size);
    }
    comm_groups.extend(groups.into_values().sorted_by_key(|group| &texts[group.group_id]));
}

#[cfg(test)]
mod tests {
    use npulake_schemas::CommTask;

    use super::*;

    #[test]
    fn a_peer_s_rank_is_its_place_among_the_members() {
        let texts = Texts::default();
        let group = |(id, members): (_, Option<_>)| CommGroup {
            group_id: texts.intern(id),
            member_rank_ids: members.map(|members| texts.intern(members)),
            ..CommGroup::default()
        };
        let comm_groups = [("a", Some("1,5")), ("a", Some("0,0")), ("b", None), ("c", None)].map(group).into();
        let task = |(group, remote_rank)| CommTask {
            group_id: Some(texts.intern(group)),
            remote_rank: Some(remote_rank),
            ..CommTask::default()
        };
        let comm_tasks = [("a", 1), ("a", 2), ("b", 0), ("c", 0), ("d", 0)].map(task).into();
        let mut activity = Activity { comm_tasks, comm_groups, ..Activity::default() };
        describe(&mut activity, &texts);

        let peers: Vec<_> = activity.comm_tasks.iter().map(|task| task.remote_rank_id).collect();
        assert_eq!(peers, [Some(5), None, None, None, None]);
        assert_eq!(activity.comm_groups.len(), 4);
    }
}
