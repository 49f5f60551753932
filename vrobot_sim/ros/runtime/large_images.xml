<?xml version="1.0" encoding="UTF-8"?>
<!-- The usual transports of Fast DDS, with a shared-memory segment that is large enough for camera images. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>vrobot_shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>16777216</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>vrobot_udp</transport_id>
      <type>UDPv4</type>
      <!-- As many processes on one host as rmw_fastrtps finds under ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST. -->
      <maxInitialPeersRange>32</maxInitialPeersRange>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="vrobot" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>vrobot_shared_memory</transport_id>
        <transport_id>vrobot_udp</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
      <!-- A newcomer often hears of a participant only at its next announcement, which by default is every 3 s. -->
      <builtin>
        <discovery_config>
          <leaseAnnouncement><sec>0</sec><nanosec>500000000</nanosec></leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
