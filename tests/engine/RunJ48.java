import java.io.BufferedReader;
import java.io.FileReader;
import java.util.Arrays;
import weka.classifiers.trees.J48;
import weka.core.Instances;
import weka.core.Utils;

/** For each pair of arguments (ARFF file, options): J48's tree, then each row's probabilities. */
public class RunJ48 {
  public static void main(String[] arguments) throws Exception {
    for (int i = 0; i < arguments.length; i += 2) {
      Instances table = new Instances(new BufferedReader(new FileReader(arguments[i])));
      table.setClassIndex(table.numAttributes() - 1);
      J48 model = new J48();
      model.setOptions(Utils.splitOptions(arguments[i + 1]));
      model.buildClassifier(table);
      System.out.println("@tree\n" + model + "\n@rows");
      for (int row = 0; row < table.numInstances(); row++) {
        System.out.println(Arrays.toString(model.distributionForInstance(table.instance(row))));
      }
    }
  }
}
