use crate::balance::stopping::Holders;
use crate::options::key;
use crate::routing::findings::too_few_replicas::{in_any_restart, with_down};
use crate::{Finding, View};

pub(in crate::balance) fn check(holders: &Holders, down: &[usize], keep: usize) -> Option<Finding> {
    let name = |server: &usize| &*holders.servers[*server];
    let finding = if down.is_empty() {
        let plan = holders.restart_plan(keep);
        in_any_restart(&plan.blocked.iter().map(|(server, _)| name(server)).collect::<Vec<_>>(), keep)
    } else {
        let segments = Some(holders.left_with_fewer(down, keep)).filter(|_| holders.losses(down).is_empty())?;
        with_down(&down.iter().map(name).collect::<Vec<_>>(), segments, keep)
    };
    let fix = "Drain a historical before you stop it, raise the rules' replicas, or accept a lower `--min-replicas`.";
    let finding = Finding { view: View::Balance, ..finding? }.focus(key::VIEW, View::Balance.key());
    Some(finding.fix(fix).focus(key::BALANCE_TAB, "restart"))
}
