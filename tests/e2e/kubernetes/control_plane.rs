//! etcd, the API server and the controllers that make pods, on loopback. There is no node.

use std::{
    fs::{self, File},
    net::TcpListener,
    path::Path,
    process::{Child, Command, Stdio},
};

use bardo_tests::{
    Run,
    certificates::{P256, certify, issue},
    network::{PATIENCE, folder},
    repo,
};
use serde_json::{Value, json};
use tempfile::TempDir;

const TOKEN: &str = "the-tests-own-token";

pub fn free_ports<const N: usize>() -> [u16; N] {
    [(); N]
        .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
        .map(|it| it.local_addr().unwrap().port())
}

/// With no setting of the user's, so that it can reach no cluster but the one in `home`.
pub fn tool(home: &Path, line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(repo("target/kubernetes/bin").join(words.next().unwrap()));
    command.args(words).current_dir(home).env_clear();
    command.env("HOME", home).env("KUBECONFIG", home.join("kubeconfig"));
    command
}

pub struct ControlPlane {
    servers: Vec<Child>,
    pub home: TempDir,
}

impl ControlPlane {
    /// Commands go to its namespace `games`, which enforces the restricted Pod Security Standard.
    pub fn start() -> Self {
        let [etcd, peers, api] = free_ports();
        let (etcd, peers) =
            (format!("http://127.0.0.1:{etcd}"), format!("http://127.0.0.1:{peers}"));
        let cluster = json!({"server": format!("https://127.0.0.1:{api}"), "certificate-authority": "ca.crt"});
        let kubeconfig = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "own",
            "clusters": [{"name": "own", "cluster": cluster}],
            "users": [{"name": "own", "user": {"token": TOKEN}}],
            "contexts": [{"name": "own", "context": {"cluster": "own", "user": "own", "namespace": "games"}}],
        });
        let users = format!("{TOKEN},tester,1,system:masters\n");
        let home = folder(&[("kubeconfig", &kubeconfig.to_string()), ("users.csv", &users)]);
        certify(home.path(), "ca", P256, "");
        issue(home.path(), "api", "rsa:2048", "IP:127.0.0.1", "ca");

        let mut plane = Self { servers: Vec::new(), home };
        plane.serve(&format!(
            "etcd --data-dir etcd --listen-client-urls {etcd} --advertise-client-urls {etcd}
             --listen-peer-urls {peers} --initial-advertise-peer-urls {peers}
             --initial-cluster default={peers}"
        ));
        plane.serve(&format!(
            "kube-apiserver --etcd-servers {etcd} --bind-address 127.0.0.1 --secure-port {api}
             --advertise-address 127.0.0.1 --endpoint-reconciler-type none
             --tls-cert-file api.crt --tls-private-key-file api.key --token-auth-file users.csv
             --authorization-mode RBAC --service-cluster-ip-range 10.96.0.0/24
             --service-account-issuer own --service-account-key-file api.crt
             --service-account-signing-key-file api.key"
        ));
        plane.wait_for("get --raw /readyz");
        plane.serve(
            "kube-controller-manager --kubeconfig kubeconfig --leader-elect=false --secure-port 0
             --controllers deployment,replicaset,serviceaccount,disruption",
        );
        plane.kubectl("create namespace games").expect(0, &[]);
        let [enforce, warn] =
            ["enforce", "warn"].map(|it| format!("pod-security.kubernetes.io/{it}"));
        plane
            .kubectl(&format!("label namespace games {enforce}=restricted {warn}=restricted"))
            .expect(0, &[]);
        plane.wait_for("get serviceaccount default");
        plane
    }

    fn serve(&mut self, line: &str) {
        let log = File::options().create(true).append(true).open(self.home.path().join("log"));
        let server =
            tool(self.home.path(), line).stdout(Stdio::null()).stderr(log.unwrap()).spawn();
        self.servers.push(server.expect("a server is missing; run `.ci/kubernetes install`"));
    }

    fn wait_for(&mut self, args: &str) {
        let started = std::time::Instant::now();
        while self.kubectl(args).code != 0 {
            let all_run = self.servers.iter_mut().all(|it| it.try_wait().unwrap().is_none());
            let log = || fs::read_to_string(self.home.path().join("log")).unwrap();
            assert!(all_run && started.elapsed() < PATIENCE, "{}", log());
            std::thread::sleep(std::time::Duration::from_millis(500));
        }
    }

    pub fn kubectl(&self, args: &str) -> Run {
        Run::of(&mut tool(self.home.path(), &format!("kubectl {args}")))
    }

    pub fn get(&self, what: &str) -> Value {
        let found = self.kubectl(&format!("get {what} --output json")).expect(0, &[]);
        serde_json::from_str(&found.stdout).unwrap()
    }

    pub fn create(&self, object: &Value, args: &str) -> Run {
        fs::write(self.home.path().join("object.json"), object.to_string()).unwrap();
        self.kubectl(&format!("create --validate=strict --filename object.json {args}"))
    }

    /// Installs or upgrades the release. The API server must have no warning.
    pub fn install(&self, release: &str, values: &Value) -> Run {
        let run = helm(self.home.path(), &format!("upgrade --install {release}"), values);
        assert_eq!(run.stderr, "");
        run.expect(0, &["deployed"])
    }

    /// Those of the release, once there are this many.
    pub fn pods(&self, release: &str, count: usize) -> Vec<Value> {
        let mut pods = Vec::new();
        bardo_tests::network::eventually("the pods to be made", || {
            let list = self.get(&format!("pods --selector app.kubernetes.io/instance={release}"));
            pods.clone_from(list["items"].as_array().unwrap());
            pods.len() == count
        });
        pods
    }
}

pub fn helm(home: &Path, args: &str, values: &Value) -> Run {
    fs::write(home.join("values.json"), values.to_string()).unwrap();
    Run::of(tool(home, &format!("helm {args} --values values.json")).arg(repo("deploy/chart")))
}

impl Drop for ControlPlane {
    fn drop(&mut self) {
        for server in self.servers.iter_mut().rev() {
            let _ = server.kill();
            let _ = server.wait();
        }
    }
}
