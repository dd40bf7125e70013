//! A stand-in for the kubelet: it runs what a Pod says, with volumes laid out as a kubelet does.

use std::{
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, lchown, symlink},
    path::{Path, PathBuf},
    process::Command,
};

use bardo_tests::{Run, network::folder};
use serde_json::Value;
use tempfile::TempDir;

use super::{
    control_plane::ControlPlane,
    image::{Container, Image, Launch, texts},
};

pub struct Pod<'a> {
    plane: &'a ControlPlane,
    image: &'a Image,
    pub object: Value,
    pub ip: &'a str,
    volumes: TempDir,
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

impl<'a> Pod<'a> {
    pub fn new(plane: &'a ControlPlane, image: &'a Image, object: &Value, ip: &'a str) -> Self {
        let pod = Self { plane, image, object: object.clone(), ip, volumes: folder(&[]) };
        for volume in each(&object["spec"]["volumes"]) {
            fs::create_dir(pod.volume(&volume["name"])).unwrap();
            pod.give_to_group(&pod.volume(&volume["name"]), 0o2777);
        }
        pod.refresh_volumes();
        pod
    }

    pub fn name(&self) -> &str {
        text(&self.object["metadata"]["name"])
    }

    pub fn volume(&self, name: &Value) -> PathBuf {
        self.volumes.path().join(text(name))
    }

    fn give_to_group(&self, path: &Path, mode: u32) {
        let group = self.object["spec"]["securityContext"]["fsGroup"].as_u64();
        lchown(path, None, group.map(|it| it as u32)).unwrap();
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    }

    /// A ConfigMap's or a Secret's entries.
    fn entries(&self, kind: &str, name: &Value) -> Vec<(String, String)> {
        let decoded = if kind == "secret" { "(base64decode $v)" } else { "$v" };
        let template = format!(
            r#"{{{{range $k, $v := .data}}}}{{{{$k}}}}={{{{{decoded}}}}}{{{{"\x00"}}}}{{{{end}}}}"#
        );
        fs::write(self.plane.home.path().join("template"), template).unwrap();
        let found =
            self.plane.kubectl(&format!("get {kind} {} -o go-template-file=template", text(name)));
        let found = found.expect(0, &[]).stdout;
        let pairs = found.split_terminator('\0').map(|entry| entry.split_once('=').unwrap());
        pairs.map(|(key, value)| (key.into(), value.into())).collect()
    }

    /// Each file is a link through `..data`, which is swapped for a new version in one step.
    pub fn refresh_volumes(&self) {
        for volume in each(&self.object["spec"]["volumes"]) {
            let (source, entries) = match (volume.get("configMap"), volume.get("secret")) {
                (Some(it), _) => (it, self.entries("configmap", &it["name"])),
                (_, Some(it)) => (it, self.entries("secret", &it["secretName"])),
                _ => continue,
            };
            let home = self.volume(&volume["name"]);
            let version = format!("..{}", fs::read_dir(&home).unwrap().count());
            fs::create_dir(home.join(&version)).unwrap();
            for (key, value) in &entries {
                let item = each(&source["items"]).find(|item| item["key"] == **key);
                let name = item.map(|item| text(&item["path"]));
                let Some(name) = name.or(source["items"].is_null().then_some(key)) else {
                    continue;
                };
                let file = home.join(&version).join(name);
                fs::write(&file, value).unwrap();
                self.give_to_group(&file, source["defaultMode"].as_u64().unwrap() as u32);
                let _ = symlink(format!("..data/{name}"), home.join(name));
            }
            symlink(&version, home.join("..next")).unwrap();
            fs::rename(home.join("..next"), home.join("..data")).unwrap();
        }
    }

    fn variable(&self, entry: &Value) -> Option<String> {
        if let Some(secret) = entry["valueFrom"].get("secretKeyRef") {
            let entries = self.entries("secret", &secret["name"]);
            let found = entries.into_iter().find(|(key, _)| secret["key"] == **key);
            assert!(found.is_some() || secret["optional"] == true, "{entry}");
            return Some(found?.1);
        }
        Some(match entry["valueFrom"]["fieldRef"]["fieldPath"].as_str() {
            Some("metadata.name") => self.name().into(),
            Some("status.podIP") => self.ip.into(),
            _ => text(&entry["value"]).into(),
        })
    }

    fn launch(&self, container: &Value) -> Launch {
        assert!(container["command"].is_null());
        let ids = &self.object["spec"]["securityContext"];
        assert_eq!(ids["fsGroup"], ids["runAsGroup"], "no other group is given to the process");
        let mut launch = Launch {
            args: texts(&container["args"]),
            user: Some(format!("{}:{}", ids["runAsUser"], ids["runAsGroup"])),
            is_read_only: container["securityContext"]["readOnlyRootFilesystem"] == true,
            ..Launch::default()
        };
        for entry in each(&container["env"]) {
            let (name, Some(value)) = (text(&entry["name"]), self.variable(entry)) else {
                continue;
            };
            launch.args.iter_mut().for_each(|it| *it = it.replace(&format!("$({name})"), &value));
            launch.env.push(format!("{name}={value}"));
        }
        for mount in each(&container["volumeMounts"]) {
            let source = self.volume(&mount["name"]).join(mount["subPath"].as_str().unwrap_or("."));
            let target = text(&mount["mountPath"]);
            for (outer, outer_target, _) in &launch.mounts {
                if let Ok(inside) = Path::new(target).strip_prefix(outer_target) {
                    fs::create_dir_all(outer.join(inside)).unwrap();
                }
            }
            launch.mounts.push((source, target.into(), mount["readOnly"] == true));
        }
        launch
    }

    pub fn server(&self) -> &Value {
        &self.object["spec"]["containers"][0]
    }

    /// The init containers in turn, and then the server.
    pub fn start(&self) -> Container {
        for container in each(&self.object["spec"]["initContainers"]) {
            Run::of(&mut self.image.command(&self.launch(container))).expect(0, &[]);
        }
        self.image.start(&self.launch(self.server()))
    }

    /// As `kubectl exec -- bardo ARGS`.
    pub fn exec(&self, args: &str) -> Run {
        let args = args.split(' ').map(String::from).collect();
        Run::of(&mut self.image.command(&Launch { args, ..self.launch(self.server()) }))
    }

    /// Whether the probe passes. A kubelet checks no certificate.
    pub fn probe(&self, kind: &str) -> bool {
        let get = &self.server()[format!("{kind}Probe")]["httpGet"];
        let port = each(&self.server()["ports"]).find(|port| port["name"] == get["port"]).unwrap();
        let (scheme, path) = (text(&get["scheme"]), text(&get["path"]));
        let url = format!("{scheme}://{}:{}{path}", self.ip, port["containerPort"]);
        Run::of(Command::new("curl").args(["--fail", "--insecure", "--noproxy", "*", &url])).code
            == 0
    }
}
