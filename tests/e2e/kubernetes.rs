//! `deploy/`: the image, and the chart against a real API server. `tests/run kubernetes` runs the
//! ignored tests, as root.

mod chart;
mod control_plane;
mod image;
mod kubelet;
mod pulling;
mod rollout;

use std::fs;

use bardo_tests::repo;

#[test]
fn the_chart_has_bardos_version() {
    let chart = fs::read_to_string(repo("deploy/chart/Chart.yaml")).unwrap();
    for key in ["version", "appVersion"] {
        assert!(chart.contains(&format!("\n{key}: {}\n", env!("CARGO_PKG_VERSION"))), "{key}");
    }
}
