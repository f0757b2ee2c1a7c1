//! Finding an adapter, and turning all that can go wrong on it into an [`Error`].

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use pollster::block_on;
use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePipeline, DeviceType, ErrorFilter};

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
    /// Whether `auto` takes a software adapter for a card.
    pub(crate) trusts_software: bool,
}

impl Terms {
    pub(crate) const USUAL: Terms = Terms {
        backends: wgpu::Backends::PRIMARY,
        buffer_bytes: 1 << 30,
        pattern_bytes: u64::MAX,
        least_squares: 256.0,
        trusts_software: false,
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
    pub(super) queue: wgpu::Queue,
    pub(super) terms: Terms,
    info: wgpu::AdapterInfo,
    /// Why nothing on it can be trusted any more.
    lost: Arc<OnceLock<String>>,
    pub(super) bindings: wgpu::BindGroupLayout,
    programs: Mutex<Vec<(Shader, ComputePipeline)>>,
}

impl Card {
    pub(super) fn open(adapter: &wgpu::Adapter, mut terms: Terms) -> Result<Card, Error> {
        let (mut limits, info) = (adapter.limits(), adapter.get_info());
        terms.buffer_bytes = (terms.buffer_bytes)
            .min(limits.max_storage_buffer_binding_size)
            .min(limits.max_buffer_size);
        limits.max_storage_buffer_binding_size = terms.buffer_bytes;
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))
        .map_err(|error| failure(format!("{} does not start: {error}", info.name)))?;
        let lost = Arc::new(OnceLock::new());
        let [on_loss, on_error] = [(); 2].map(|()| Arc::clone(&lost));
        device.set_device_lost_callback(move |reason, message| {
            _ = on_loss.set(if message.is_empty() {
                format!("{reason:?}")
            } else {
                message
            });
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            _ = on_error.set(error.to_string());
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
            lost,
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

    /// Fails for ever once the device is lost, or has refused any work that was given to it.
    pub(super) fn check(&self) -> Result<(), Error> {
        match self.lost.get() {
            Some(why) => Err(failure(format!("{} was lost: {why}", self.info.name))),
            None => Ok(()),
        }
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

    pub(super) fn program(&self, shader: &Shader) -> Result<ComputePipeline, Error> {
        if let Some((_, program)) = self.programs.lock().iter().find(|kept| kept.0 == *shader) {
            return Ok(program.clone());
        }
        let program = self.attempt(|| self.compile(shader.source()))?;
        let mut programs = self.programs.lock();
        programs.truncate(KEPT_PROGRAMS - 1);
        programs.insert(0, (shader.clone(), program.clone()));
        Ok(program)
    }

    fn compile(&self, source: String) -> ComputePipeline {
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
            _ = self.lost.set("it did not finish its work".into());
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
            _ = self.lost.set("its memory cannot be read".into());
            return Err(self.check().expect_err("it is lost"));
        };
        let seen = see(bytemuck::cast_slice(&view));
        drop(view);
        results.unmap();
        Ok(seen)
    }
}
