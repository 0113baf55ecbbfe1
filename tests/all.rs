//! Every integration test, in one binary: each further one would cost a link and a pass of the linter.

mod anonymise;
mod balance;
mod cli;
mod collect;
mod correlate;
mod druid;
mod evidence;
mod export;
mod failures;
mod fixes;
mod ingestion;
mod layers;
mod logs;
mod paste;
mod plan;
mod routing;
mod snapshots;
mod stages;
mod support;
mod workbench;
mod workload;
