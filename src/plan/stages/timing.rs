//! From Pinot's inclusive, summed stopwatch times to each operator's own work and waiting.

use super::{LEAF, RECEIVE, SILENT_SEND, Stages};

/// The operators that can have no input. Any other without one was cut out of the paste.
const SOURCES: [&str; 3] = [LEAF, RECEIVE, "LITERAL"];

pub fn derive(stages: &mut Stages) {
    inherit(stages);
    subtract_inputs(stages);
    charge_held_sends(stages);
}

/// Only a send names its stage, and before Pinot 1.4 only a send has `parallelism`.
fn inherit(Stages { operators, outline, .. }: &mut Stages) {
    // A lone receive at the top is the broker's, unless it says that several workers ran it.
    let is_broker = |workers: Option<f64>, name: &str| name == RECEIVE && workers.is_none_or(|workers| workers == 1.0);
    for at in 0..operators.len() {
        let own = operators[at].number("parallelism").filter(|workers| *workers >= 1.0);
        let (stage, workers) = match outline.parent(at) {
            _ if operators[at].is_send() => (operators[at].stage, None),
            Some(parent) => (operators[parent].stage, operators[parent].workers),
            None if is_broker(own, &operators[at].name) => (Some(0), Some(1.0)),
            None => (None, None),
        };
        let operator = &mut operators[at];
        (operator.stage, operator.workers) = (stage, own.or(workers));
        // Pinot leaves zeros out, so an operator that reported at all reported these.
        let zero = (!operator.name.is_empty() && operator.name != SILENT_SEND).then_some(0.0);
        operator.rows = operator.number("emittedRows").or(zero);
        operator.time = operator.number("executionTimeMs").or(zero);
        if operator.name.is_empty() {
            operator.name = "UNKNOWN".to_owned();
        }
    }
}

fn subtract_inputs(Stages { operators, outline, .. }: &mut Stages) {
    // What each subtree takes from its parent's time. An operator that did not report passes its inputs' on.
    let mut taken: Vec<Option<f64>> = vec![None; operators.len()];
    for (at, operator) in operators.iter_mut().enumerate().rev().filter(|(_, operator)| operator.shared_with.is_none())
    {
        let inputs: Option<f64> = match outline.children(at).next() {
            // Below a receive or a leaf is another stage, which runs at the same time.
            _ if SOURCES.contains(&operator.name.as_str()) => Some(0.0),
            Some(_) => outline.children(at).map(|child| taken[child]).sum(),
            None => None,
        };
        taken[at] = operator.time.or(inputs);
        let derived = operator.time.zip(inputs).map(|(time, inputs)| time - inputs);
        operator.self_time = operator.number("selfExecutionTimeMs").or(derived);
        if operator.name == RECEIVE {
            operator.wait = operator.self_time.unwrap_or(0.0).max(0.0);
        }
    }
}

/// A send's stopwatch runs on while its receiver's mailbox is full. That time is the consumer's doing.
fn charge_held_sends(stages: &mut Stages) {
    for receive in 0..stages.operators.len() {
        if let Some(send) = stages.sender(receive).filter(|send| stages.operators[*send].is_send()) {
            let held = stages.operators[receive].number("downstreamWaitMs").unwrap_or(0.0);
            let send = &mut stages.operators[send];
            send.wait = (send.wait + held).min(send.self_time.unwrap_or(0.0)).max(0.0);
        }
    }
}
