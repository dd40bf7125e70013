;; WASI preview 1 for Go's runtime, in place of the usual adapter, which does not suit it:
;;
;; - Go stops if its monotonic clock reads 0, as world time does at first.
;; - Its collector reads the clocks whenever it likes, even while the host is copying a value in,
;;   when no call may leave the component. So the SDK tells the time here, once for each handler.
;; - The usual adapter needs memory of its own before Go's allocator is ready. This one needs none.
;;
;; The functions named bardo_* are for guest-sdk/go/runtime_wasm.go.
(module
  (import "env" "memory" (memory 0))
  (import "bardo:gamemode/env@1.0.0" "fail" (func $fail (param i32 i32 i32 i32)))
  (import "wasi:cli/stdout@0.2.0" "get-stdout" (func $get_stdout (result i32)))
  (import "wasi:cli/stderr@0.2.0" "get-stderr" (func $get_stderr (result i32)))
  (import "wasi:io/streams@0.2.0" "[method]output-stream.write" (func $write (param i32 i32 i32 i32)))
  (import "wasi:random/random@0.2.0" "get-random-u64" (func $random (result i64)))

  ;; World time, and how far sleeps have put the monotonic clock ahead of it, in nanoseconds.
  (global $now (mut i64) (i64.const 0))
  (global $ahead (mut i64) (i64.const 1))
  (global $has_slept (mut i32) (i32.const 0))
  ;; Handles, which are never 0.
  (global $stdout (mut i32) (i32.const 0))
  (global $stderr (mut i32) (i32.const 0))
  ;; The SDK's buffer for the runtime's last words.
  (global $words (mut i32) (i32.const 0))
  (global $room (mut i32) (i32.const 0))
  (global $used (mut i32) (i32.const 0))
  ;; The length of what the SDK left in it, to be said if the runtime says nothing.
  (global $preset (mut i32) (i32.const 0))

  (func (export "bardo_set_time") (param $now i64)
    (global.set $now (local.get $now)))

  (func (export "bardo_has_slept") (result i32)
    (global.get $has_slept))

  (func (export "bardo_keep_last_words") (param $at i32) (param $room i32) (param $preset i32)
    (global.set $preset (local.get $preset))
    (global.set $words (local.get $at))
    (global.set $room (local.get $room)))

  (func (export "clock_time_get") (param $is_monotonic i32) (param i64) (param $out i32) (result i32)
    (i64.store (local.get $out)
      (i64.add (global.get $now) (select (global.get $ahead) (i64.const 0) (local.get $is_monotonic))))
    (i32.const 0))

  ;; With no files, Go waits only for a timeout, in its first subscription. It is over at once.
  (func (export "poll_oneoff") (param $first i32) (param i32 i32) (param $events i32) (result i32)
    (local $timeout i64)
    (local.set $timeout (i64.load offset=24 (local.get $first)))
    (global.set $ahead (i64.add (global.get $ahead) (local.get $timeout)))
    (global.set $has_slept (i32.or (global.get $has_slept) (i64.ne (local.get $timeout) (i64.const 0))))
    (i32.store (local.get $events) (i32.const 0))
    (i32.const 0))

  (func (export "random_get") (param $at i32) (param $left i32) (result i32)
    (local $bits i64) (local $done i32)
    (loop $next
      (if (i32.lt_u (local.get $done) (local.get $left)) (then
        (if (i32.eqz (i32.and (local.get $done) (i32.const 7))) (then (local.set $bits (call $random))))
        (i64.store8 (i32.add (local.get $at) (local.get $done)) (local.get $bits))
        (local.set $bits (i64.shr_u (local.get $bits) (i64.const 8)))
        (local.set $done (i32.add (local.get $done) (i32.const 1)))
        (br $next))))
    (i32.const 0))

  ;; Writes the first buffer, which is all that Go ever passes.
  (func (export "fd_write") (param $fd i32) (param $buffers i32) (param i32) (param $written i32) (result i32)
    (local $at i32) (local $length i32)
    (if (i32.gt_u (i32.sub (local.get $fd) (i32.const 1)) (i32.const 1)) (then (return (i32.const 8))))
    (if (i32.eqz (global.get $stdout)) (then
      (global.set $stdout (call $get_stdout))
      (global.set $stderr (call $get_stderr))))
    (local.set $at (i32.load (local.get $buffers)))
    (local.set $length (i32.load offset=4 (local.get $buffers)))
    (if (i32.eq (local.get $fd) (i32.const 2)) (then (call $keep (local.get $at) (local.get $length))))
    ;; Bardo's streams never fail, so the answer is one byte.
    (call $write
      (select (global.get $stdout) (global.get $stderr) (i32.eq (local.get $fd) (i32.const 1)))
      (local.get $at) (local.get $length) (local.get $written))
    (i32.store (local.get $written) (local.get $length))
    (i32.const 0))

  ;; The runtime writes "panic: " or "fatal error: " by itself, and then why and where. Only ASCII
  ;; is kept, since the host takes nothing but UTF-8. The log has the rest.
  (func $keep (param $at i32) (param $length i32)
    (local $byte i32)
    (if (i32.or
          (i32.and (i32.eq (local.get $length) (i32.const 7))
                   (i32.eq (i32.load (local.get $at)) (i32.const 0x696e6170)))  ;; "pani"
          (i32.and (i32.eq (local.get $length) (i32.const 13))
                   (i32.eq (i32.load (local.get $at)) (i32.const 0x61746166)))) ;; "fata"
      (then (global.set $used (i32.const 0)))
      (else (if (i32.eqz (global.get $used)) (then (return)))))
    (loop $next
      (if (i32.and (i32.ne (local.get $length) (i32.const 0)) (i32.lt_u (global.get $used) (global.get $room))) (then
        (local.set $byte (i32.load8_u (local.get $at)))
        (i32.store8 (i32.add (global.get $words) (global.get $used))
          (select (local.get $byte) (i32.const 0x3f) (i32.lt_u (local.get $byte) (i32.const 0x80))))
        (global.set $used (i32.add (global.get $used) (i32.const 1)))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (local.set $length (i32.sub (local.get $length) (i32.const 1)))
        (br $next)))))

  ;; The first line of the last words is the fault's message, and the rest its backtrace.
  (func (export "proc_exit") (param i32)
    (local $line i32) (local $rest i32)
    (if (i32.eqz (global.get $used)) (then (global.set $used (global.get $preset))))
    (loop $next
      (if (i32.and (i32.lt_u (local.get $line) (global.get $used))
                   (i32.ne (i32.load8_u (i32.add (global.get $words) (local.get $line))) (i32.const 10))) (then
        (local.set $line (i32.add (local.get $line) (i32.const 1)))
        (br $next))))
    (local.set $rest (local.get $line))
    (loop $next
      (if (i32.and (i32.lt_u (local.get $rest) (global.get $used))
                   (i32.eq (i32.load8_u (i32.add (global.get $words) (local.get $rest))) (i32.const 10))) (then
        (local.set $rest (i32.add (local.get $rest) (i32.const 1)))
        (br $next))))
    (call $fail (global.get $words) (local.get $line)
      (i32.add (global.get $words) (local.get $rest)) (i32.sub (global.get $used) (local.get $rest))))

  (func (export "args_sizes_get") (export "environ_sizes_get") (param $count i32) (param $bytes i32) (result i32)
    (i32.store (local.get $count) (i32.const 0))
    (i32.store (local.get $bytes) (i32.const 0))
    (i32.const 0))
  (func (export "args_get") (export "environ_get") (param i32 i32) (result i32) (i32.const 0))
  (func (export "sched_yield") (result i32) (i32.const 0))

  ;; There are no files or sockets: 8 is EBADF.
  (func (export "fd_close") (export "fd_sync") (param i32) (result i32) (i32.const 8))
  (func (export "fd_fdstat_get") (export "fd_fdstat_set_flags") (export "fd_filestat_get") (export "fd_prestat_get")
    (export "sock_shutdown") (param i32 i32) (result i32) (i32.const 8))
  (func (export "fd_prestat_dir_name") (export "path_create_directory") (export "path_remove_directory")
    (export "path_unlink_file") (export "sock_accept") (param i32 i32 i32) (result i32) (i32.const 8))
  (func (export "fd_read") (param i32 i32 i32 i32) (result i32) (i32.const 8))
  (func (export "path_filestat_get") (export "path_symlink") (param i32 i32 i32 i32 i32) (result i32) (i32.const 8))
  (func (export "path_readlink") (export "path_rename") (param i32 i32 i32 i32 i32 i32) (result i32) (i32.const 8))
  (func (export "path_link") (param i32 i32 i32 i32 i32 i32 i32) (result i32) (i32.const 8))
  (func (export "fd_filestat_set_size") (param i32 i64) (result i32) (i32.const 8))
  (func (export "fd_fdstat_set_rights") (param i32 i64 i64) (result i32) (i32.const 8))
  (func (export "fd_seek") (param i32 i64 i32 i32) (result i32) (i32.const 8))
  (func (export "fd_pread") (export "fd_pwrite") (export "fd_readdir") (param i32 i32 i32 i64 i32) (result i32) (i32.const 8))
  (func (export "path_filestat_set_times") (param i32 i32 i32 i32 i64 i64 i32) (result i32) (i32.const 8))
  (func (export "path_open") (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32) (i32.const 8)))
