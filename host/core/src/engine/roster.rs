//! Loading, unloading and reloading mods.

use std::sync::Arc;

use super::{Engine, deliver::Turn, slot::Slot};
use crate::{
    decode,
    mods::{Fault, Handler, ModSetup, check_relations},
    protocol::{Code, Refusal, Step, Text, refuse},
    state::Row,
};

fn unknown_mod<'a>(name: &str, known: impl Iterator<Item = &'a Text>) -> Refusal {
    let known: Vec<_> = known.map(Text::as_str).collect();
    Refusal::new(Code::UnknownMod, decode::unknown("mod", name, &known))
}

fn check<'a>(roster: impl Iterator<Item = &'a Arc<ModSetup>>, code: Code) -> Result<(), Refusal> {
    let roster: Vec<_> = roster.map(Arc::as_ref).collect();
    check_relations(&roster).map_err(|why| Refusal::new(code, why))
}

impl Engine {
    /// Makes `setup` what the next `load` or `reload` of its name starts.
    pub fn offer(&mut self, setup: ModSetup) {
        self.offers.insert(setup.name.clone(), Arc::new(setup));
    }

    /// The first step of a world: starts these offers in order, and ends any other mod's holds.
    pub fn open(&mut self, names: &[Text]) -> Result<Step, Refusal> {
        self.guard(|engine| {
            // Those that open together may come in any order.
            let all =
                names.iter().map(|name| engine.offered(name)).collect::<Result<Vec<_>, _>>()?;
            check(all.iter(), Code::LoadFailed)?;
            engine.state.is_opening = true;
            names.iter().try_for_each(|name| engine.add(name))?;
            engine.state.is_opening = false;
            engine.state.pin_roster();
            engine.state.warn_if_no_longer_keeping();
            engine.set_aside_the_unloaded();
            engine.settle();
            Ok(())
        })?;
        Ok(self.finish())
    }

    /// After steps were undone, a mod's memory knows of things that never happened.
    pub fn restart_mods(&mut self) -> Step {
        let restarted = self.guard(|engine| {
            engine.drop_instances();
            engine.pacing.resumes_at = 0;
            engine.set_aside_the_unloaded();
            engine.begin_chain(false);
            engine.slots.iter_mut().for_each(|slot| slot.restart_due = true);
            engine.settle();
            Ok(())
        });
        if let Err(refusal) = restarted {
            self.state.warn(refusal.to_string());
        }
        self.finish()
    }

    /// Gives each mod in the roster, which a rollback may have changed, a slot with no instance.
    pub(super) fn drop_instances(&mut self) {
        let fresh = |setup: &Arc<ModSetup>| match self.position(&setup.name) {
            Ok(index) => self.slots[index].successor(setup.clone()),
            Err(_) => Slot::new(setup.clone()),
        };
        self.slots = self.state.tables.roster.iter().map(fresh).collect();
    }

    pub(super) fn load(&mut self, name: &Text) -> Result<(), Refusal> {
        if self.position(name).is_err() {
            check(self.setups().chain([&self.offered(name)?]), Code::LoadFailed)?;
        }
        self.add(name)
    }

    fn add(&mut self, name: &Text) -> Result<(), Refusal> {
        if self.position(name).is_ok() {
            return refuse!(
                AlreadyLoaded,
                "a mod named `{name}` is loaded already; give one of the two another name, or `reload` to replace it"
            );
        }
        self.slots.push(Slot::new(self.offered(name)?));
        self.first_start(self.slots.len() - 1).inspect_err(|_| drop(self.slots.pop()))
    }

    pub(super) fn reload(&mut self, name: &Text) -> Result<(), Refusal> {
        let index =
            self.position(name).or_else(|unknown| match self.offers.contains_key(name) {
                true => refuse!(UnknownMod, "`{name}` is not loaded; `load` it instead"),
                false => Err(unknown),
            })?;
        let setup = self.offered(name)?;
        check(self.setups().filter(|other| other.name != *name).chain([&setup]), Code::LoadFailed)?;
        let successor = self.slots[index].successor(setup);
        let running = std::mem::replace(&mut self.slots[index], successor);
        self.first_start(index).inspect_err(|_| self.slots[index] = running)
    }

    pub(super) fn unload(&mut self, name: &Text) -> Result<(), Refusal> {
        check(self.setups().filter(|other| other.name != *name), Code::Denied)?;
        self.slots.remove(self.position(name)?);
        self.set_aside_the_unloaded();
        self.write_roster();
        Ok(())
    }

    fn set_aside_the_unloaded(&mut self) {
        let loaded: Vec<_> = self.slots.iter().map(|slot| slot.setup.name.clone()).collect();
        self.set_aside(|name| !loaded.contains(name));
    }

    fn first_start(&mut self, index: usize) -> Result<(), Refusal> {
        let ModSetup { name, terms, .. } = &*self.slots[index].setup;
        let (stored, its) = (self.state.storage_version(name), terms.storage_version.max(1));
        if stored > its {
            return refuse!(
                LoadFailed,
                "`{name}` reads version {its} of its storage, which is at {stored}; load a release with `storage_version = {stored}`, or restore a backup"
            );
        }
        self.begin_chain(false);
        // First, so that what its `start` causes is queued for its own handlers too.
        self.write_roster();
        if let Err(fault) = self.start(index, Turn::ASKED) {
            let (name, Fault { reason, message, backtrace }) =
                (&self.slots[index].setup.name, *fault);
            let explained = format!("`{name}` failed to start ({reason}): {message}\n{backtrace}");
            return Err(Refusal::new(Code::LoadFailed, explained.trim_end()));
        }
        self.warn_of_needs(index);
        Ok(())
    }

    pub(super) fn learn_abilities(&mut self, can: &[Text]) {
        if self.abilities.as_deref() != Some(can) {
            self.abilities = Some(can.into());
            (0..self.slots.len()).for_each(|index| self.warn_of_needs(index));
        }
    }

    fn warn_of_needs(&mut self, index: usize) {
        let (Some(can), ModSetup { name, terms, .. }) =
            (&self.abilities, &*self.slots[index].setup)
        else {
            return;
        };
        for need in
            terms.needs.iter().filter(|need| can.iter().all(|has| has.parse() != Ok(**need)))
        {
            self.state.warn(format!(
                "`{name}` needs `{need}`, which is not in the `can` of the game's `hello`; it will not work in full"
            ));
        }
    }

    fn setups(&self) -> impl Iterator<Item = &Arc<ModSetup>> {
        self.slots.iter().map(|slot| &slot.setup)
    }

    fn write_roster(&mut self) {
        self.state.write(Row::Roster(self.slots.iter().map(|slot| slot.setup.clone()).collect()));
        self.list_heard();
    }

    /// The roster knows what mods export, but only their slots know which of that is empty.
    pub(super) fn list_heard(&mut self) {
        let is_heard = |at: usize| self.slots.iter().any(|slot| slot.handles(Handler::ALL[at]));
        self.state.tables.heard = std::array::from_fn(is_heard);
    }

    fn offered(&self, name: &Text) -> Result<Arc<ModSetup>, Refusal> {
        self.offers.get(name).cloned().ok_or_else(|| unknown_mod(name, self.offers.keys()))
    }

    pub(super) fn position(&self, name: &Text) -> Result<usize, Refusal> {
        let names = || self.slots.iter().map(|slot| &slot.setup.name);
        names().position(|loaded| loaded == name).ok_or_else(|| unknown_mod(name, names()))
    }
}
