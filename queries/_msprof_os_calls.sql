-- The OS runtime calls that msprof shows, at the times at which it shows them.
--
-- column name: The function. msprof shows only system calls that may block or change the process.
-- column thread_id: The calling thread.
-- column start_ns: Its start, moved so that the first call of its kind starts with the recording.
-- column began_ns: The recording's start.
-- column duration_ns: How long it took.
WITH calls AS (
    SELECT
        *,
        start_ns - first_value(start_ns) OVER (PARTITION BY run_name, capture_id, kind ORDER BY call_index) AS since_first_ns
    FROM os_runtime_calls
)
SELECT run_name, capture_id, rank_id, name, thread_id, began_ns + since_first_ns AS start_ns, began_ns, duration_ns
FROM calls
JOIN (SELECT run_name, capture_id, start_ns AS began_ns FROM captures) USING (run_name, capture_id)
WHERE CASE kind
    WHEN 'pthread' THEN name <> 'pthread_once'
    ELSE name ~ ('(?x) _sysctl|accept|acct|alarm|bind|bpf|brk|chroot|connect|copy_file_range|creat|dup|fallocate|fcntl
        |flock|fork|futex|ioctl|ioperm|iopl|kill|listen|membarrier|mlock|mmap|mount|move_pages|mprotect|mq_notify
        |mq_receive|mq_timedreceive|mremap|msgctl|msgget|msgrcv|msgsnd|munmap|nanosleep|nfsservctl|open|pause|pipe
        |pivot_root|poll|prctl|ptrace|read|reboot|recv|rt_sigqueueinfo|sched_yield|seccomp|select|semctl|semget|semop
        |semtimedop|send|shmat|shmctl|shmdt|shmget|shutdown|sigaction|sigsuspend|socket|splice|swapoff|swapon|sync|tee
        |tgsigqueueinfo|truncate|unshare|uselib|vhangup|wait|write')
END
