//! What packages are made from, and how a gamemode's workflow installs one. The packages themselves
//! are tested by `tests/run packages`.

use std::{fs, path::Path, process::Command};

use bardo_tests::{Run, bardo, run};
use tempfile::tempdir;

fn bash(folder: &Path, script: &str) -> Command {
    let mut bash = Command::new("bash");
    bash.current_dir(folder).args(["-eo", "pipefail", "-c", script]);
    bash
}

#[test]
fn bash_completes_commands_and_flags() {
    let folder = tempdir().unwrap();
    let script = run(&["completions", "BASH"]).expect(0, &[]).stdout;
    fs::write(folder.path().join("bardo.bash"), script).unwrap();
    let complete = |words: &str| {
        let script = format!(
            "set +e; . ./bardo.bash; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _bardo bardo ${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[@]}}"
        );
        Run::of(&mut bash(folder.path(), &script)).expect(0, &[]).stdout
    };
    assert_eq!(complete("bardo repl"), "replay\n");
    assert_eq!(complete("bardo run --scen"), "--scenario\n");
    run(&["completions", "cmd"]).expect(2, &["powershell"]);
}

#[test]
fn each_command_has_a_manual_page() {
    let folder = tempdir().unwrap();
    let manual = |to: &str| Run::of(bardo().current_dir(&folder).args(["manual", to]));
    manual("man/man1").expect(0, &["man/man1"]);
    let page = |name: &str| fs::read_to_string(folder.path().join("man/man1").join(name));
    assert!(page("bardo.1").unwrap().contains(r"bardo\-serve(1)"));
    assert!(page("bardo-serve.1").unwrap().contains(r"\-\-listen"));
    assert!(page("bardo-admin-history.1").is_ok() && page("bardo-compile.1").is_err());
    manual("man/man1/bardo.1").expect(2, &["cannot write to"]);
}

#[test]
fn a_new_workflow_installs_only_the_archive_that_its_checksum_names() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    Run::of(bardo().current_dir(folder).args(["new", "m"])).expect(0, &[]);
    let workflow = fs::read_to_string(folder.join("m/.github/workflows/gamemode.yml")).unwrap();
    let step = workflow.split_once("Install Bardo\n        run: |\n").unwrap().1;
    let step = step.split_once("\n      - ").unwrap().0;
    let pack = "mkdir -p top/bin; touch top/bin/bardo; tar czf a.tgz top; sha256sum <a.tgz";
    let checksum = Run::of(&mut bash(folder, pack)).expect(0, &[]).stdout;

    let install = |checksum: &str| {
        let runner = tempdir().unwrap();
        let path = runner.path().join("path");
        let mut step = bash(folder, step);
        step.env("BARDO_URL", format!("file://{}/a.tgz", folder.display()));
        step.env("BARDO_SHA256", checksum).env("RUNNER_TEMP", runner.path());
        let run = Run::of(step.env("GITHUB_PATH", &path));
        let bin = fs::read_to_string(path).ok();
        (run, bin.is_some_and(|bin| Path::new(bin.trim()).join("bardo").is_file()))
    };
    let (run, is_installed) = install(&checksum[..64]);
    run.expect(0, &[]);
    assert!(is_installed);
    for (checksum, complaint) in [("0".repeat(64), "FAILED"), (String::new(), "BARDO_SHA256")] {
        let (run, is_installed) = install(&checksum);
        run.expect(1, &[complaint]);
        assert!(!is_installed);
    }
}
