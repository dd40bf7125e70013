//! For the commands that keep no log: what the library has to say of a database or the cache.

use std::{
    fmt::Debug,
    io::{self, Write},
};

use tracing::{Event, Level, Subscriber, field::Field};
use tracing_subscriber::{
    Layer,
    filter::Targets,
    layer::{Context, SubscriberExt},
};

use crate::terminal::safe;

struct Printer;

impl<S: Subscriber> Layer<S> for Printer {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        event.record(&mut |field: &Field, value: &dyn Debug| {
            if field.name() == "message" {
                let _ = writeln!(io::stderr(), "warning: {}", safe(&format!("{value:?}")));
            }
        });
    }
}

pub fn show() {
    let sources = ["bardo::store", "bardo_postgres", "bardo::sandbox::cache"];
    let targets = Targets::new().with_targets(sources.map(|source| (source, Level::WARN)));
    let subscriber = tracing_subscriber::registry().with(targets).with(Printer);
    // This fails only if a logger is already set.
    let _ = tracing::subscriber::set_global_default(subscriber);
}
