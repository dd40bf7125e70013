//! Bindings for the part of the contract that this gamemode uses, written by hand from the WIT.
//! The layouts are those of the component model's canonical ABI.

const std = @import("std");
const gamemode = @import("root");

pub const Life = struct { player: u64, number: u64 };
pub const Vec3 = struct { x: f64, y: f64, z: f64 };
pub const Death = struct { victim: Life, position: Vec3, at_ms: u64 };

/// For what the host passes in, and for the gamemode's scratch. It is emptied after each handler.
var arena: std.heap.ArenaAllocator = .init(std.heap.wasm_allocator);
pub const allocator = arena.allocator();

/// The host calls this for the memory of each string and list that it passes.
export fn cabi_realloc(_: usize, _: usize, alignment: usize, size: usize) usize {
    if (size == 0) return alignment;
    const block = allocator.rawAlloc(size, .fromByteUnits(alignment), @returnAddress());
    return @intFromPtr(block orelse @panic("out of memory"));
}

// Arguments come flat: a string as its address and length, a record as its fields, and an option
// as 0 or 1 before its value.

export fn @"bardo:gamemode/start-events@1.0.0#start"(settings: [*]const u8, length: usize) void {
    defer _ = arena.reset(.retain_capacity);
    gamemode.start(settings[0..length]) catch |problem| fail(@errorName(problem));
}

export fn @"bardo:gamemode/death-events@1.0.0#player-death"(
    player: u64,
    number: u64,
    _: u32, // the killer
    _: u64,
    _: u64,
    _: usize, // the weapon
    _: usize,
    _: usize, // the body part
    _: usize,
    x: f64,
    y: f64,
    z: f64,
    _: u32, // the interior
    at_ms: u64,
) void {
    defer _ = arena.reset(.retain_capacity);
    gamemode.playerDeath(.{
        .victim = .{ .player = player, .number = number },
        .position = .{ .x = x, .y = y, .z = z },
        .at_ms = at_ms,
    }) catch |problem| fail(@errorName(problem));
}

/// A `result<_, error>`, which the host writes through a last argument.
const Answer = extern struct { is_refused: bool, refusal: [3]u32 };

const host = struct {
    extern "bardo:gamemode/respawn@1.0.0" fn @"set-respawn"(
        player: u64,
        number: u64,
        has_delay: u32,
        delay_ms: u32,
        has_point: u32,
        x: f64,
        y: f64,
        z: f64,
        heading: f64,
        interior: u32,
        has_data: u32,
        data: usize,
        data_length: usize,
        answer: *Answer,
    ) void;
    extern "bardo:gamemode/env@1.0.0" fn emit(
        name: [*]const u8,
        name_length: usize,
        has_data: u32,
        data: [*]const u8,
        data_length: usize,
        audience: enum(u32) { all, player, server },
        player: u64,
        answer: *Answer,
    ) void;
    extern "bardo:gamemode/env@1.0.0" fn fail(
        message: [*]const u8,
        message_length: usize,
        backtrace: usize,
        backtrace_length: usize,
    ) void;
};

/// False if the host refused, as when another mod has decided first.
pub fn setRespawn(victim: Life, delay_ms: u32, at: Vec3, heading: f64) bool {
    var answer: Answer = undefined;
    host.@"set-respawn"(victim.player, victim.number, 1, delay_ms, 1, at.x, at.y, at.z, heading, 0, 0, 0, 0, &answer);
    return !answer.is_refused;
}

/// Sends one player's game `data` as JSON. False if the host refused.
pub fn emit(name: []const u8, data: anytype, to: Life) !bool {
    const json = try std.json.Stringify.valueAlloc(allocator, data, .{});
    var answer: Answer = undefined;
    host.emit(name.ptr, name.len, 1, json.ptr, json.len, .player, to.player, &answer);
    return !answer.is_refused;
}

/// Ends the handler as a fault. With no backtrace given, the host lists the functions.
pub fn fail(message: []const u8) noreturn {
    host.fail(message.ptr, message.len, 0, 0);
    @trap();
}
