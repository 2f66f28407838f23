//! The cluster with a layout.

use alloc::format;
use alloc::string::ToString;
use alloc::sync::Arc;
use alloc::vec::Vec;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use super::adapter::translate;
use super::{Adapter, Query, Unpriced, WithLayout, any_width, at_width, layout_method};
use crate::cluster::{Cluster, ClusterCensus, Encode};
use crate::container::mix;
use crate::control::{Limits, Path, Report, Result, Stats, ignore};
use crate::engine::layered::OneThread;
use crate::layout::{Code, Layout, Words};
use crate::problem::{Identity, SearchProblem};
use crate::visited::Hashed;

impl<const N: usize> Encode for Words<N> {
    #[inline]
    fn encode(&self, bytes: &mut Vec<u8>) {
        self.0.encode(bytes);
    }

    #[inline]
    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        Encode::decode(bytes).map(Self)
    }
}

impl<P: SearchProblem, O> Cluster<P, O> {
    layout_method!(
        Self { problem, limits, observer, site, listen_on, timeout, folder }
        => WithLayout<Cluster<()>, P, L, Hashed, O>, problem, {
            algorithm: Cluster { problem: (), limits: Limits::new(), observer: ignore, site, listen_on, timeout, folder },
            strategy: Hashed, limits, observer, threads: OneThread
        }
    );
}

macro_rules! forward {
    ($($method:ident($($name:ident: $type:ty),*);)*) => {$(
        #[doc = concat!("See [`Cluster::", stringify!($method), "`].")]
        pub fn $method(self, $($name: $type),*) -> Self {
            self.map_algorithm(|cluster| cluster.$method($($name),*))
        }
    )*};
}

/// The layout takes the place of [`Encode`]. A process that meets a state which does not fit gets the error, and stops
/// the others by setting its cancel flag.
impl<P, L, O: FnMut(&Stats)> WithLayout<Cluster<()>, P, L, Hashed, O>
where
    P: SearchProblem + Identity + Send + Sync,
    L: Layout<P::State> + Send + Sync,
{
    forward! {
        hosts(addresses: impl IntoIterator<Item = SocketAddr>, process: usize);
        named_hosts(names: impl IntoIterator<Item: ToString>, process: usize);
        listen(address: SocketAddr);
        threads(threads: usize);
        timeout(timeout: Duration);
        checkpoint(folder: impl Into<PathBuf>);
    }

    /// Counts the states that `starts` reach, layer by layer.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails) and of [`Cluster::census`].
    pub fn census(&mut self, starts: impl IntoIterator<Item = P::State>) -> Result<ClusterCensus> {
        let starts = Vec::from_iter(starts);
        let query = &self.query(&starts)?;
        let census = at_width!(query, Hashed, code => {
            self.cluster(Adapter::<_, _, _, Unpriced>::new(query, code), query).census(query.codes(starts, |_| Ok(())))
        });
        query.check(any_width!(census, census => census))
    }

    /// A shortest path from `start` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails) and of [`Cluster::solve`].
    pub fn solve(&mut self, start: P::State) -> Result<Report<Path<P::State, P::Move>>> {
        self.solve_any([start])
    }

    /// A shortest path from any of `starts` to a goal.
    ///
    /// # Errors
    ///
    /// Those of [a search with a layout](Self#how-it-fails) and of [`Cluster::solve`].
    pub fn solve_any(
        &mut self,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Report<Path<P::State, P::Move>>> {
        let starts = Vec::from_iter(starts);
        let query = &self.query(&starts)?;
        let report = at_width!(query, Hashed, code => {
            let mut cluster = self.cluster(Adapter::<_, _, _, Unpriced>::new(query, code), query);
            let (report, starts) = query.run_from(starts, |codes| cluster.solve_any(codes))?;
            translate(report, |path| query.real_path(&starts, &path))
        });
        any_width!(report, report => report)
    }

    fn cluster<Q>(&mut self, problem: Q, query: &Query<P, L>) -> Cluster<Q, &mut O> {
        let Cluster { site, listen_on, timeout, folder, .. } = &self.algorithm;
        let limits = Limits { cancel: query.alarm.clone(), ..self.limits.clone() };
        let (site, listen_on, timeout, folder) =
            (site.clone(), *listen_on, *timeout, folder.clone());
        Cluster { problem, limits, observer: &mut self.observer, site, listen_on, timeout, folder }
    }

    /// The name of the search gets a hash of the codes along a walk from the starts. That keeps out the peers and the
    /// checkpoints of a layout which numbers the states in another way.
    fn query(&self, starts: &[P::State]) -> Result<Arc<Query<P, L>>> {
        const STEPS: usize = 256;
        let mut query = Query::new::<Hashed>(&self.rules)?;
        let hash = |step: usize, Words(words): Words<8>| {
            words.iter().fold(mix(!(step as u64)), |hash, word| mix(hash ^ word))
        };
        let mut codes =
            starts.iter().map(|start| query.accept(start)).collect::<Result<Vec<Words<8>>>>()?;
        let (mut sum, layout) = (0u64, &self.rules.layout);
        for step in 0..STEPS {
            let Some(least) = codes.drain(..).min_by_key(|&code| hash(step, code)) else { break };
            sum = sum.wrapping_add(hash(step, least));
            let state = Code::decode(least, layout);
            self.rules.problem.successors(&state, |_, next| {
                codes.extend(<Words<8> as Code>::encode(layout, &next))
            });
        }
        query.name_suffix = format!(", in a layout {sum:016x} of {} words", query.size.words);
        query.alarm = Some(self.limits.cancel.clone().unwrap_or_default());
        Ok(Arc::new(query))
    }
}
