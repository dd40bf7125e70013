//! The image as `deploy/image` builds it, and its binary run from the unpacked files.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Child, Command},
};

use bardo_tests::{
    Run,
    network::{eventually, folder},
    profile_dir, repo,
};
use rustix::process::{Pid, Signal, geteuid, kill_process};
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

pub struct Image {
    pub config: Value,
    digest: String,
    folder: TempDir,
}

/// What a runtime is told besides the image. Each list is added to the image's, or replaces it.
#[derive(Clone, Default)]
pub struct Launch {
    pub args: Vec<String>,
    pub env: Vec<String>,
    /// The source, the target, and whether it is read-only.
    pub mounts: Vec<(PathBuf, String, bool)>,
    pub user: Option<String>,
    pub is_read_only: bool,
    pub has_own_network: bool,
}

pub fn texts(list: &Value) -> Vec<String> {
    serde_json::from_value::<Option<_>>(list.clone()).unwrap().unwrap_or_default()
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

impl Image {
    pub fn build() -> Self {
        assert!(geteuid().is_root(), "this needs root; use `tests/run kubernetes`");
        let folder = folder(&[("hosts", "127.0.0.1 localhost\n")]);
        let binary =
            env::var_os("BARDO").map_or(profile_dir().join("bardo"), |it| repo("").join(it));
        let layout = folder.path().join("image");
        let built =
            Run::of(Command::new(repo("deploy/image")).arg(binary).arg(&layout)).expect(0, &[]);
        let unpack = ["unpack", "--image", built.stdout.trim(), "bundle"];
        Run::of(Command::new("umoci").args(unpack).current_dir(&folder)).expect(0, &[]);
        let blob = |it: &Value| {
            read_json(&layout.join("blobs").join(it["digest"].as_str().unwrap().replace(':', "/")))
        };
        let entry = &read_json(&layout.join("index.json"))["manifests"][0];
        let manifest = blob(entry);
        println!("the image's layer is {} bytes", manifest["layers"][0]["size"]);
        let config = blob(&manifest["config"])["config"].take();
        Self { config, digest: entry["digest"].to_string(), folder }
    }

    fn root(&self) -> PathBuf {
        self.folder.path().join("bundle/rootfs")
    }

    /// As process 1 of its own namespace, with no file but the image's and the mounted ones.
    pub fn command(&self, launch: &Launch) -> Command {
        let mode = |is_read_only| if is_read_only { "ro" } else { "rw" };
        let mut command = Command::new("unshare");
        command
            .args(["--mount", "--pid", "--fork"])
            .args(launch.has_own_network.then_some("--net"));
        command
            .arg(repo("tests/e2e/kubernetes/enter"))
            .arg(self.root())
            .arg(mode(launch.is_read_only));
        command.args(["/dev/null", "/dev/null", "rw", "/dev/urandom", "/dev/urandom", "rw"]);
        command.arg(self.folder.path().join("hosts")).args(["/etc/hosts", "ro"]);
        for (source, target, is_read_only) in &launch.mounts {
            command.arg(source).args([target, mode(*is_read_only)]);
        }
        let own = |key: &str| self.config[key].as_str().unwrap();
        let (user, group) = launch.user.as_deref().unwrap_or(own("User")).split_once(':').unwrap();
        command.args(["--", "env", "-i"]).args(texts(&self.config["Env"])).args(&launch.env);
        command
            .args(["/usr/bin/setpriv", "--no-new-privs", "/usr/bin/unshare", "--root"])
            .arg(self.root());
        command.args(["--wd", own("WorkingDir"), "--setuid", user, "--setgid", group, "--"]);
        let args = if launch.args.is_empty() { &texts(&self.config["Cmd"]) } else { &launch.args };
        command.args(texts(&self.config["Entrypoint"])).args(args);
        command
    }

    /// Returns once it listens.
    pub fn start(&self, launch: &Launch) -> Container {
        let log = NamedTempFile::new().unwrap();
        let file = || fs::File::options().append(true).open(&log).unwrap();
        let child = self.command(launch).stdout(file()).stderr(file()).spawn().unwrap();
        let mut container = Container { child, log };
        eventually("it to listen", || {
            assert!(container.child.try_wait().unwrap().is_none(), "{}", container.log());
            container.log().contains("listening")
        });
        container
    }
}

pub struct Container {
    child: Child,
    log: NamedTempFile,
}

impl Container {
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    fn pid(&self) -> Option<Pid> {
        let children = fs::read_to_string(format!("/proc/{0}/task/{0}/children", self.child.id()));
        Pid::from_raw(children.ok()?.trim().parse().ok()?)
    }

    pub fn assert_has_no_privilege(&self) {
        let status = format!("/proc/{}/status", self.pid().unwrap().as_raw_nonzero());
        let status = fs::read_to_string(status).unwrap();
        for line in ["Name:\tbardo", "Uid:\t65532\t65532\t65532", "CapEff:\t0000000000000000"] {
            assert!(status.contains(line), "{status}");
        }
    }

    pub fn terminate(mut self) {
        kill_process(self.pid().unwrap(), Signal::TERM).unwrap();
        eventually("it to stop", || self.child.try_wait().unwrap().is_some());
        assert!(self.child.wait().unwrap().success(), "{}", self.log());
    }
}

impl Drop for Container {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}", self.log());
        }
        if let Ok(None) = self.child.try_wait() {
            let _ = self.pid().map(|pid| kill_process(pid, Signal::KILL));
            let _ = self.child.wait();
        }
    }
}

#[test]
#[ignore = "tests/run kubernetes"]
fn the_image_serves_by_itself_as_the_containerfile_describes_it() {
    let image = Image::build();
    let mut launch = Launch { has_own_network: true, ..Launch::default() };
    Run::of(&mut image.command(&launch)).expect(2, &["needs a token"]);
    launch.env.push("BARDO_TOKEN=the-games-own-token".into());
    let container = image.start(&launch);
    container.assert_has_no_privilege();
    assert!(!container.log().contains("WARN"), "{}", container.log());
    container.terminate();
    assert!(image.root().join("var/lib/bardo/main.db").exists());
    let roots = fs::read_to_string(image.root().join("etc/ssl/certs/ca-certificates.crt")).unwrap();
    assert!(roots.matches("\n-----BEGIN CERTIFICATE-----\n").count() > 50);

    let (file, config) = (fs::read_to_string(repo("deploy/Containerfile")).unwrap(), &image.config);
    let mut lines = vec![
        format!("USER {}", config["User"].as_str().unwrap()),
        format!("WORKDIR {}", config["WorkingDir"].as_str().unwrap()),
        format!("ENTRYPOINT {}", config["Entrypoint"]),
        format!("CMD {}", config["Cmd"]),
    ];
    lines.extend(texts(&config["Env"]).iter().map(|it| format!("ENV {it}")));
    lines.iter().for_each(|line| assert!(file.lines().any(|it| it == line), "{line}"));
    assert_eq!(Image::build().digest, image.digest);
}
