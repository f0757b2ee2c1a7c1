// One pass of one block. `shader.rs` fills in the parts that start with a dollar sign: a thread's
// rows are variables of their own, never an array, so that they stay in registers.

// 256 cells. Column x is bit x / 8 of word x % 8.
struct Row {
    low: vec4<u32>,
    high: vec4<u32>,
}

struct Job {
    // The slot of the first workgroup's tile.
    first: u32,
    generations: u32,
    // The parity of the first generation.
    odd: u32,
    // A buffer holds two words of extent for each slot, and from here on the tiles.
    tiles_at: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
// For each slot: where its pieces start and end in this list, and the columns and the rows of its
// block that are inside the grid. For each piece: its slot, its offset, and the bits of its extent
// that reach the block. A range or an offset is two halves of a word.
@group(0) @binding(1) var<storage, read> plan: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read> before: array<u32>;
@group(0) @binding(3) var<storage, read_write> after: array<u32>;

const SIDE = $SIDE;
const HALO = $HALO;
const TILE_WORDS = $TILE_WORDS;
// Of a thread.
const ROWS = $ROWS;
const THREADS = 256u / ROWS;
// A thread shows its first row and its last, which may be one.
const EDGES = min(ROWS, 2u);

// For even and odd generations in turn, so that one barrier serves each.
var<workgroup> edges: array<vec4<u32>, 4u * EDGES * THREADS>;
var<workgroup> extent: array<atomic<u32>, 2>;

fn show(turn: u32, edge: u32, thread: u32, row: Row) {
    let at = 2u * (turn * EDGES + edge) * THREADS + thread;
    edges[at] = row.low;
    edges[at + THREADS] = row.high;
}

// Beyond the block it wraps around, which spoils only what is spoilt anyway.
fn shown(turn: u32, edge: u32, thread: u32) -> Row {
    let at = 2u * (turn * EDGES + edge) * THREADS + thread % THREADS;
    return Row(edges[at], edges[at + THREADS]);
}

fn halves(word: u32) -> vec2<i32> {
    return vec2(i32(word << 16u) >> 16u, i32(word) >> 16u);
}

fn is_within(at: i32, range: vec2<i32>) -> bool {
    return range.x <= at && at < range.y;
}

fn row_at(row: i32) -> u32 {
    return u32(row) % 4u * (u32(SIDE) / 4u) + u32(row) / 4u;
}

// The bits of four words whose columns are below `end`.
fn below(end: i32, words: vec4<i32>) -> vec4<u32> {
    let count = vec4<u32>((end + 7 - words) >> vec4(3u));
    return select((vec4(1u) << (count & vec4(31u))) - 1u, vec4(0xffffffffu), count == vec4(32u));
}

fn columns(range: vec2<i32>) -> Row {
    let low = vec4(0, 1, 2, 3);
    let high = vec4(4, 5, 6, 7);
    return Row(
        below(range.y, low) & ~below(range.x, low),
        below(range.y, high) & ~below(range.x, high),
    );
}

// Where four words come from when a row moves sideways, and how each is then shifted.
struct Origin {
    word: vec4<u32>,
    right: vec4<u32>,
    left: vec4<u32>,
}

// `source` is the words' numbers, less the distance to the right.
fn origin(source: vec4<i32>) -> Origin {
    let bits = source >> vec4(3u);
    return Origin(
        vec4<u32>(source & vec4(7)) * u32(SIDE),
        vec4<u32>(max(bits, vec4(0))),
        vec4<u32>(max(-bits, vec4(0))),
    );
}

fn fetch(at: u32, source: Origin) -> vec4<u32> {
    let word = at + source.word;
    let cells = vec4(before[word.x], before[word.y], before[word.z], before[word.w]);
    return (cells >> source.right) << source.left;
}

fn gather(into: Row, at: u32, low: Origin, high: Origin) -> Row {
    return Row(into.low | fetch(at, low), into.high | fetch(at, high));
}

fn put(at: u32, cells: vec4<u32>) {
    after[at] = cells.x;
    after[at + u32(SIDE)] = cells.y;
    after[at + 2u * u32(SIDE)] = cells.z;
    after[at + 3u * u32(SIDE)] = cells.w;
}

// Returns the extent of the row's columns.
fn keep(row: Row, at: u32, mask: Row) -> u32 {
    let low = row.low & mask.low;
    let high = row.high & mask.high;
    put(at, low);
    put(at + 4u * u32(SIDE), high);
    let both = low | high;
    return both.x | both.y | both.z | both.w;
}

$RULES

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let slot = job.first + group.x;
    let block = plan[slot];
    let top = i32(thread * ROWS);
    $DECLARE

    var is_reached = false;
    for (var next = block.x; next < block.y; next++) {
        let piece = plan[next];
        if (before[2u * piece.x] & piece.z) != 0u && (before[2u * piece.x + 1u] & piece.w) != 0u {
            is_reached = true;
            let offset = halves(piece.y);
            let tile = job.tiles_at + piece.x * TILE_WORDS;
            let first = top - HALO - offset.y;
            let low = origin(vec4(0, 1, 2, 3) - offset.x);
            let high = origin(vec4(4, 5, 6, 7) - offset.x);
            $GATHER
        }
    }
    if thread < 2u {
        after[2u * slot + thread] = 0u;
        atomicStore(&extent[thread], 0u);
    }
    if !is_reached {
        return;
    }

    let inside = columns(halves(block.z));
    let rows = halves(block.w);
    for (var generation = 0u; generation < job.generations; generation++) {
        let turn = (generation + job.odd) & 1u;
        $STEP
    }

    let own = Row(inside.low & vec4(0x3ffffffcu), inside.high & vec4(0x3ffffffcu));
    let tile = job.tiles_at + slot * TILE_WORDS;
    var occupied = 0u;
    $STORE
    if occupied != 0u {
        atomicOr(&extent[0], occupied);
        atomicOr(&extent[1], 1u << (u32(top) / 8u));
    }
    workgroupBarrier();
    if thread < 2u {
        after[2u * slot + thread] = atomicLoad(&extent[thread]);
    }
}
