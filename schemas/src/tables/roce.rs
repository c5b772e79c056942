crate::nic::port_table! {
    /// The RDMA traffic of each port of the NPU's network interface.
    pub struct RoceSample in "roce"
}
