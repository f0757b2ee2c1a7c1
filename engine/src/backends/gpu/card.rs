//! Finding an adapter, and turning all that can go wrong on it into an [`Error`].

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use parking_lot::Mutex;
use pollster::block_on;
use wgpu::{
    Buffer, BufferUsages, CommandEncoder, ComputePass, ComputePipeline, DeviceType, ErrorFilter,
};

use super::shader::Shader;
use crate::Error;

/// How many rules' programs are kept.
const KEPT_PROGRAMS: usize = 16;

/// What may be used. Only tests change it.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub(crate) backends: wgpu::Backends,
    /// The most bytes in one buffer, and in all those of a pattern.
    pub(crate) buffer_bytes: u64,
    pub(crate) pattern_bytes: u64,
    /// `auto` leaves the card alone below so many occupied squares, which would not fill one.
    pub(crate) least_squares: f64,
    /// And before the job has taken so much work, since a driver takes about that long to start.
    pub(crate) least_work: f64,
    /// Whether `auto` takes a software adapter for a card.
    pub(crate) trusts_software: bool,
    #[cfg(test)]
    pub(crate) faults: Option<&'static super::Faults>,
}

impl Terms {
    pub(crate) const USUAL: Terms = Terms {
        backends: wgpu::Backends::PRIMARY,
        buffer_bytes: 1 << 30,
        pattern_bytes: u64::MAX,
        least_squares: 256.0,
        least_work: crate::meter::SECOND,
        trusts_software: false,
        #[cfg(test)]
        faults: None,
    };
}

pub(super) fn failure(reason: impl Into<String>) -> Error {
    Error::Gpu {
        reason: reason.into(),
    }
}

/// The fastest adapter that there is, which may be software.
pub(super) fn find_adapter(terms: &Terms) -> Result<wgpu::Adapter, Error> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    // Past its budget a system pages the card's memory out, or ends the process.
    descriptor.memory_budget_thresholds.for_resource_creation = Some(95);
    descriptor = descriptor.with_env();
    descriptor.backends &= terms.backends;
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    block_on(wgpu::Instance::new(descriptor).request_adapter(&options))
        .map_err(|_| failure("there is no adapter for Vulkan, Metal or DirectX 12"))
}

pub(super) struct Card {
    pub(super) device: wgpu::Device,
    queue: wgpu::Queue,
    pub(super) terms: Terms,
    info: wgpu::AdapterInfo,
    /// Its first failure, as the end of a message. After one, nothing on it can be trusted.
    fault: Arc<Mutex<Option<String>>>,
    serials: AtomicU32,
    pub(super) bindings: wgpu::BindGroupLayout,
    /// The programs that have passed their self-test, the newest first.
    programs: Mutex<Vec<(Shader, ComputePipeline)>>,
}

impl Card {
    pub(super) fn open(adapter: &wgpu::Adapter, mut terms: Terms) -> Result<Card, Error> {
        let info = adapter.get_info();
        let most = adapter.limits();
        terms.buffer_bytes = (terms.buffer_bytes)
            .min(most.max_storage_buffer_binding_size)
            .min(most.max_buffer_size);
        // Only large buffers are asked for beyond the defaults, so what runs on one card fits others.
        let limits = wgpu::Limits {
            max_storage_buffer_binding_size: terms.buffer_bytes,
            max_buffer_size: most.max_buffer_size,
            ..wgpu::Limits::default().or_worse_values_from(&most)
        };
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))
        .map_err(|error| failure(format!("{} does not start: {error}", info.name)))?;
        let fault = Arc::new(Mutex::new(None));
        let on_loss = Arc::clone(&fault);
        device.set_device_lost_callback(move |reason, message| {
            on_loss.lock().get_or_insert(match message.is_empty() {
                true => format!("was lost: {reason:?}"),
                false => format!("was lost: {message}"),
            });
        });
        let on_error = Arc::clone(&fault);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.lock().get_or_insert(format!("was lost: {error}"));
        }));
        let storage = |read_only| wgpu::BufferBindingType::Storage { read_only };
        let kinds = [
            wgpu::BufferBindingType::Uniform,
            storage(true),
            storage(true),
            storage(false),
        ];
        let entries = (0..)
            .zip(kinds)
            .map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer {
                    ty,
                    has_dynamic_offset: binding == 0,
                    min_binding_size: None,
                },
                count: None,
            });
        Ok(Card {
            bindings: device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &Vec::from_iter(entries),
            }),
            device,
            queue,
            terms,
            info,
            fault,
            serials: AtomicU32::new(0),
            programs: Mutex::default(),
        })
    }

    pub(super) fn info(&self) -> &wgpu::AdapterInfo {
        &self.info
    }

    /// Whether its buffers take the machine's memory.
    pub(super) fn shares_memory(&self) -> bool {
        self.info.device_type != DeviceType::DiscreteGpu
    }

    /// Fails for ever once the device is lost, or has refused, skipped or miscomputed any work.
    pub(super) fn check(&self) -> Result<(), Error> {
        match &*self.fault.lock() {
            Some(fault) => Err(failure(format!("{} {fault}", self.info.name))),
            None => Ok(()),
        }
    }

    /// Ends all trust in the card. `fault` follows its name in the message.
    pub(super) fn give_up(&self, fault: &str) -> Error {
        self.fault.lock().get_or_insert(fault.into());
        self.check().expect_err("it has a fault")
    }

    /// Gives the card up because a tile has a wrong stamp.
    pub(super) fn give_up_for_skipping(&self) -> Error {
        self.give_up("skipped some of its work")
    }

    /// Spares a test of many faults a new device and program for each.
    #[cfg(test)]
    pub(super) fn trust_again(&self) {
        *self.fault.lock() = None;
    }

    /// A serial number for a stamp. It is never 0, and no tile on the card has it yet.
    pub(super) fn new_serial(&self) -> u32 {
        self.serials.fetch_add(1, Relaxed) % u32::MAX + 1
    }

    pub(super) fn lack_of_memory(&self) -> Error {
        failure(format!(
            "{} has too little memory for the pattern",
            self.info.name
        ))
    }

    /// Makes something, where a failure harms nothing else.
    fn attempt<T>(&self, make: impl FnOnce() -> T) -> Result<T, Error> {
        let filters = [
            ErrorFilter::Validation,
            ErrorFilter::Internal,
            ErrorFilter::OutOfMemory,
        ];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let made = make();
        let errors = Vec::from_iter(
            scopes
                .into_iter()
                .rev()
                .filter_map(|scope| block_on(scope.pop())),
        );
        self.check()?;
        match errors.first() {
            None => Ok(made),
            Some(wgpu::Error::OutOfMemory { .. }) => Err(self.lack_of_memory()),
            Some(error) => Err(failure(format!("{}: {error}", self.info.name))),
        }
    }

    /// A buffer of zeros.
    pub(super) fn buffer(&self, bytes: u64, usage: BufferUsages) -> Result<Buffer, Error> {
        self.attempt(|| {
            self.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: bytes,
                usage: usage | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        })
    }

    /// A shader's program. A new one must pass `test`.
    pub(super) fn program(
        &self,
        shader: &Shader,
        test: impl FnOnce(&ComputePipeline) -> Result<(), Error>,
    ) -> Result<ComputePipeline, Error> {
        if let Some((_, program)) = self.programs.lock().iter().find(|kept| kept.0 == *shader) {
            return Ok(program.clone());
        }
        let program = self.attempt(|| self.compile(shader.source()))?;
        test(&program)?;
        let mut programs = self.programs.lock();
        programs.truncate(KEPT_PROGRAMS - 1);
        programs.insert(0, (shader.clone(), program.clone()));
        Ok(program)
    }

    fn compile(&self, source: String) -> ComputePipeline {
        #[cfg(test)]
        let source = match self.terms.faults {
            Some(faults) => faults.compiled(source),
            None => source,
        };
        let device = &self.device;
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.bindings)],
            ..Default::default()
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[],
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        })
    }

    pub(super) fn encoder(&self) -> CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// How many of a command's words or workgroups the card is given: all, unless a test has it
    /// skip some.
    fn given(&self, count: usize) -> usize {
        #[cfg(test)]
        if let Some(faults) = self.terms.faults {
            return faults.given(count);
        }
        count
    }

    /// Puts words in a buffer, at the start of the next [`run`](Self::run).
    pub(super) fn write(&self, buffer: &Buffer, at: u64, words: &[u32]) {
        let words = &words[..self.given(words.len())];
        (self.queue).write_buffer(buffer, at, bytemuck::cast_slice(words));
    }

    /// Copies whole words. Each end is a buffer and an offset.
    pub(super) fn copy(
        &self,
        commands: &mut CommandEncoder,
        from: (&Buffer, u64),
        to: (&Buffer, u64),
        bytes: u64,
    ) {
        let bytes = 4 * self.given(bytes as usize / 4) as u64;
        commands.copy_buffer_to_buffer(from.0, from.1, to.0, to.1, bytes);
    }

    pub(super) fn dispatch(&self, pass: &mut ComputePass, workgroups: usize) {
        pass.dispatch_workgroups(self.given(workgroups) as u32, 1, 1);
    }

    /// Does these commands, after all writes so far, and waits for them.
    pub(super) fn run(&self, commands: CommandEncoder) -> Result<(), Error> {
        self.check()?;
        let submission_index = self.queue.submit([commands.finish()]);
        let was_taken = submission_index.is_some();
        let wait = wgpu::PollType::Wait {
            submission_index,
            timeout: None,
        };
        // wgpu panics if the driver reports a loss during a wait.
        let waited = catch_unwind(AssertUnwindSafe(|| self.device.poll(wait)));
        if !(was_taken && matches!(waited, Ok(Ok(_)))) {
            return Err(self.give_up("was lost: it did not finish its work"));
        }
        self.check()
    }

    /// Like [`run`](Self::run), and then shows the words that the commands have put in `results`.
    pub(super) fn read<T>(
        &self,
        commands: CommandEncoder,
        results: &Buffer,
        see: impl FnOnce(&[u32]) -> T,
    ) -> Result<T, Error> {
        let (sender, mapped) = std::sync::mpsc::channel();
        commands.map_buffer_on_submit(results, wgpu::MapMode::Read, .., move |outcome| {
            _ = sender.send(outcome);
        });
        self.run(commands)?;
        // The wait of another thread may be the one that calls back.
        let view = (mapped.recv().ok().and_then(Result::ok))
            .and_then(|()| results.get_mapped_range(..).ok());
        let Some(view) = view else {
            return Err(self.give_up("was lost: its memory cannot be read"));
        };
        let seen = see(bytemuck::cast_slice(&view));
        drop(view);
        results.unmap();
        Ok(seen)
    }
}
