use crate::row::table;

table! {
    /// Each device's time, cut into steps. From its first kernel or collective to its last, the rows
    /// cover every instant once. A step ends with its work, so idle time goes to the step that it delays.
    pub struct StepTime in "step_times" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// The step, in `steps`. Null for work outside any step, and for a capture without steps.
        step_id: Option<i64>,
        /// When the step before ended on the device. The first step begins with its first work.
        start_ns: i64,
        /// When its last work ended, or the next step's began, whichever came first.
        end_ns: i64,
        /// Its length: computing, exposed communication and free time.
        duration_ns: i64,
        /// Time with a kernel running.
        computing_ns: i64,
        /// Time with a communication operator running, hidden or not.
        communication_ns: i64,
        /// The part of it with no kernel running.
        exposed_communication_ns: i64,
        /// Time with neither.
        free_ns: i64,
        /// The part of the free time in which the host had not yet submitted the next work.
        host_wait_ns: i64,
        /// Time with a point-to-point receive running, alone or in a batch with sends.
        receive_ns: i64,
        /// The part of it with no kernel running: the pipeline bubble.
        bubble_ns: i64,
        /// Time with a kernel running that also communicates. It is part of the computing time.
        fused_ns: i64,
        /// Time with an asynchronous copy running.
        copy_ns: i64,
        /// The part of it in the free time.
        exposed_copy_ns: i64,
        /// From the step's start, where it was marked, to its first work.
        preparing_ns: Option<i64>,
        /// The number of kernels that began in it.
        kernel_count: i64,
        /// The number of communication operators that began in it.
        comm_op_count: i64,
        /// Whether it is less than a whole step: work outside the steps, a step without work, or a
        /// first or last step with clearly less work than the others.
        is_partial: bool,
    }
}
