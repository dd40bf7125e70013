//! `bardo luanti`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args, _: bool) -> anyhow::Result<crate::Verdict> {
    anyhow::bail!("this command is not built yet")
}
