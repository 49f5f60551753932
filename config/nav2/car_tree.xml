<!-- Going to a pose in a robot that steers. It never tries to spin. It keeps a path for as long as that is clear,
     since a new one every second would start each three-point turn afresh. -->
<root BTCPP_format="4" main_tree_to_execute="Steer">
  <BehaviorTree ID="Steer">
    <RecoveryNode number_of_retries="8">
      <Sequence>
        <ComputePathToPose goal="{goal}" path="{path}" planner_id="GridBased"/>
        <PipelineSequence>
          <RateController hz="1.0">
            <Fallback>
              <ReactiveSequence>
                <Inverter><GlobalUpdatedGoal/></Inverter>
                <IsPathValid path="{path}"/>
              </ReactiveSequence>
              <ComputePathToPose goal="{goal}" path="{path}" planner_id="GridBased"/>
            </Fallback>
          </RateController>
          <FollowPath path="{path}" controller_id="FollowPath"/>
        </PipelineSequence>
      </Sequence>
      <RoundRobin>
        <Sequence>
          <ClearEntireCostmap service_name="local_costmap/clear_entirely_local_costmap"/>
          <ClearEntireCostmap service_name="global_costmap/clear_entirely_global_costmap"/>
        </Sequence>
        <BackUp backup_dist="0.2" backup_speed="0.1"/>
        <Wait wait_duration="2.0"/>
      </RoundRobin>
    </RecoveryNode>
  </BehaviorTree>
</root>
