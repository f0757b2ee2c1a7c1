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
    // A buffer holds a header for each slot, and from here on the tiles.
    tiles_at: u32,
    // The number of the tile in slot 0.
    first_tile: u32,
    // The serial numbers of the pass before, and of this one.
    serial_before: u32,
    serial: u32,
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
// A tile's last two words are its stamp.
const TILE_WORDS = $TILE_WORDS;
// The extent's columns and rows, and the stamp's serial number and tile number.
const HEADER_WORDS = 4u;
// Of a thread.
const ROWS = $ROWS;
const THREADS = 256u / ROWS;
// A thread shows its first row and its last, which may be one.
const EDGES = min(ROWS, 2u);

// For even and odd generations in turn, so that one barrier serves each. It takes up to 16,384
// bytes, which is all the workgroup memory that a card need have.
var<workgroup> edges: array<vec4<u32>, 4u * EDGES * THREADS>;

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

// Whether a block's plan and pieces are as the pass before left them. Threads share the pieces out,
// and each answers for its own.
fn is_fresh(block: vec4<u32>, thread: u32) -> bool {
    // A plan that never arrived is zeros. A true one has a piece for each block, and no empty piece.
    var fresh = block.x < block.y;
    for (var next = block.x + thread; next < block.y; next += THREADS) {
        let piece = plan[next];
        let header = HEADER_WORDS * piece.x;
        let is_empty = before[header] == 0u;
        let has_header = before[header + 2u] == job.serial_before;
        let has_cells = before[job.tiles_at + (piece.x + 1u) * TILE_WORDS - 2u] == job.serial_before;
        fresh &= (piece.w != 0u) & has_header & (is_empty | has_cells);
    }
    return fresh;
}

// Gives thread 0 the bitwise OR of every thread's `own`. It uses the edges of a `turn` that no thread
// is still reading.
fn join_threads(turn: u32, thread: u32, own: vec4<u32>) -> vec4<u32> {
    let at = 2u * turn * EDGES * THREADS;
    var joined = own;
    edges[at + thread] = own;
    workgroupBarrier();
    if thread < 8u {
        for (var other = thread + 8u; other < THREADS; other += 8u) {
            joined |= edges[at + other];
        }
        edges[at + thread] = joined;
    }
    workgroupBarrier();
    if thread == 0u {
        for (var other = 1u; other < 8u; other++) {
            joined |= edges[at + other];
        }
    }
    return joined;
}

$RULES

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let slot = job.first + group.x;
    let block = plan[slot];
    let top = i32(thread * ROWS);
    let is_stale = !is_fresh(block, thread);
    $DECLARE

    var is_reached = false;
    for (var next = block.x; next < block.y; next++) {
        let piece = plan[next];
        let header = HEADER_WORDS * piece.x;
        if (before[header] & piece.z) != 0u && (before[header + 1u] & piece.w) != 0u {
            is_reached = true;
            let offset = halves(piece.y);
            let tile = job.tiles_at + piece.x * TILE_WORDS;
            let first = top - HALO - offset.y;
            let low = origin(vec4(0, 1, 2, 3) - offset.x);
            let high = origin(vec4(4, 5, 6, 7) - offset.x);
            $GATHER
        }
    }

    let tile = job.tiles_at + slot * TILE_WORDS;
    var occupied = 0u;
    if is_reached {
        let inside = columns(halves(block.z));
        let rows = halves(block.w);
        for (var generation = 0u; generation < job.generations; generation++) {
            let turn = (generation + job.odd) & 1u;
            $STEP
        }
        let own = Row(inside.low & vec4(0x3ffffffcu), inside.high & vec4(0x3ffffffcu));
        $STORE
    }

    let occupied_rows = u32(occupied != 0u) << (u32(top) / 8u);
    let next_turn = (job.generations + job.odd) & 1u;
    let joined = join_threads(next_turn, thread, vec4(occupied, occupied_rows, u32(is_stale), 0u));
    if thread == 0u {
        let serial = select(0u, job.serial, joined.z == 0u);
        let header = HEADER_WORDS * slot;
        after[tile + TILE_WORDS - 2u] = serial;
        after[tile + TILE_WORDS - 1u] = job.first_tile + slot;
        after[header] = joined.x;
        after[header + 1u] = joined.y;
        after[header + 2u] = serial;
        after[header + 3u] = job.first_tile + slot;
    }
}
